//! Each wheel's own drive, brake and spring, and the air.

use super::*;

fn turn_wheel(stage: &mut Stage, car: Body, wheel: u32, change: impl FnOnce(&mut WheelInput)) {
    let mut input = stage.world.wheel_input(car, wheel).unwrap();
    change(&mut input);
    stage.world.set_wheel_input(car, wheel, &input).unwrap();
}

/// What a force at the tyres must speed up: the car, and its four wheels.
const ROLLING_MASS: f64 = 1500.0 + 4.0 * 1.2 / (0.33 * 0.33);

#[test]
fn a_torque_on_chosen_wheels_drives_and_a_brake_on_them_slows() {
    each_solver(|stage| {
        stage.enable_sleep();
        let car = car_on_ground(stage);
        edit_wheels(stage, car, |_, def| def.rolling_resistance = 0.0);
        stage.run_for(3.0);
        [2, 3].into_iter().for_each(|wheel| turn_wheel(stage, car, wheel, |input| input.torque = 400.0));
        stage.run_for(5.0);
        let speed = stage.velocity(car).z;
        assert_share(speed, 5.0 * 800.0 / 0.33 / ROLLING_MASS, 0.01);
        (0..4).for_each(|wheel| {
            turn_wheel(stage, car, wheel, |input| {
                (input.torque, input.brake_torque) = (0.0, if wheel < 2 { 300.0 } else { 0.0 })
            })
        });
        stage.run_for(2.0);
        assert_share(speed - stage.velocity(car).z, 2.0 * 600.0 / 0.33 / ROLLING_MASS, 0.02);
    });
}

#[test]
fn wheels_that_all_point_aside_move_the_car_crabwise() {
    each_solver(|stage| {
        let car = car_on_ground(stage);
        (0..4).for_each(|wheel| turn_wheel(stage, car, wheel, |input| (input.steer, input.torque) = (1.0, 100.0)));
        stage.run_for(4.0);
        assert_close(stage.velocity(car).normalized(), [libm::sin(1.0), 0.0, libm::cos(1.0)], 0.02);
    });
}

#[test]
fn a_spring_in_newtons_a_metre_sags_by_its_load() {
    under_every_solver([1500.0, 3000.0], |stage, mass| {
        let car = car_on_ground(stage);
        edit_wheels(stage, car, |_, def| (def.stiffness, def.damping) = (50e3, 5e3));
        stage.world.set_total_mass(car, mass).unwrap();
        stage.run_for(4.0);
        wheels(stage, car)
            .iter()
            .for_each(|wheel| assert_share(0.25 - f64::from(wheel.extension), f64::from(mass) * GRAVITY / 200e3, 0.01));
    });
}

#[test]
fn air_slows_a_car_and_presses_it_down_by_the_square_of_its_speed() {
    each_solver(|stage| {
        let car = car_on_ground(stage);
        edit_wheels(stage, car, |_, def| def.rolling_resistance = 0.0);
        edit_vehicle(stage, car, |def| (def.drag_area, def.downforce_area) = (0.7, 1.0));
        stage.set_velocity(car, [0, 0, 50], [0, 0, 0]);
        stage.run_for(2.0);
        let start = stage.speed(car);
        stage.run_for(20.0);
        let speed = stage.speed(car);
        assert_share(1.0 / speed - 1.0 / start, 20.0 * 0.6 * 0.7 / ROLLING_MASS, 0.02);
        let load: f32 = wheels(stage, car).iter().map(|wheel| wheel.load).sum();
        assert_share(f64::from(load) - 1500.0 * GRAVITY, 0.6 * speed * speed, 0.02);
    });
}
