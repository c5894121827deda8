//! Motorcycles, against the lean of a steady turn.

use super::*;
use dolmen_scenes::features::vehicles::add_motorcycle;

fn lean(stage: &Stage, bike: Body) -> f64 {
    libm::asin(stage.pose(bike).rotation.rotate(Vec3::X).y.abs().into())
}

#[test]
fn it_leans_by_its_speed_and_the_radius_of_its_turn() {
    each_case([(4.0, 0.4), (10.0, -0.5), (15.0, 0.9), (30.0, 0.6)], |stage, (speed, steering)| {
        stage.add(ground(10_000.0));
        let bike = add_motorcycle(stage, Pose::default());
        cruise(stage, bike, speed, 12.0);
        drive(stage, bike, |input| input.steering = steering);
        cruise(stage, bike, speed, 8.0);
        let before = stage.velocity(bike);
        cruise(stage, bike, speed, 0.5);
        // v² / r is the speed times the rate at which the velocity turns.
        let after = stage.velocity(bike);
        let turned = libm::atan2(before.cross(after).y, before.dot(after));
        let expected = libm::atan(after.length() * turned.abs() / 0.5 / GRAVITY);
        println!("{} degrees for {}", lean(stage, bike).to_degrees(), expected.to_degrees());
        assert!(expected > 0.2 && (turned > 0.0) == (steering > 0.0) && after.length() > 0.9 * speed);
        assert_near(lean(stage, bike), expected, 2.0_f64.to_radians());
    });
}

#[test]
fn it_stands_and_sleeps_with_its_rider_and_falls_without() {
    each_case([2.0, 0.0], |stage, frequency| {
        stage.enable_sleep();
        stage.add(ground(100.0));
        let bike = add_motorcycle(stage, Pose { rotation: turn(Vec3::Z, 0.2), ..Pose::default() });
        edit_vehicle(stage, bike, |def| def.balance_frequency = frequency);
        drive(stage, bike, |input| input.brake = 1.0);
        stage.run_for(6.0);
        assert!(if frequency > 0.0 {
            lean(stage, bike) < 0.01 && !stage.is_awake(bike)
        } else {
            lean(stage, bike) > 1.0
        });
    });
}

#[test]
fn it_stays_up_under_any_steering_and_braking() {
    for seed in 0..8 {
        let (mut stage, mut random) = (Stage::new(), Random::new(seed));
        stage.add(ground(10_000.0));
        let bike = add_motorcycle(&mut stage, Pose::default());
        for _ in 0..20 {
            let (steering, pedal) = (random.pick(&[-1.0, -0.5, 0.0, 0.5, 1.0]), random.range(-0.4, 1.0));
            drive(&mut stage, bike, |input| {
                (input.steering, input.throttle, input.brake) = (steering, larger(pedal, 0.0), larger(-pedal, 0.0))
            });
            stage.watch(1.5, |stage| assert!(lean(stage, bike) < 0.9, "seed {seed} at {} s", stage.time()));
        }
    }
}
