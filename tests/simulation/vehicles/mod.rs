//! Cars against the theory of their tyres, springs and steering.

mod energy;
mod motorcycles;
mod tracks;
mod wheels;

use crate::support::*;
use dolmen_scenes::features::vehicles::{WHEELBASE, add_car, add_jointed_car, drive};
use dolmen_scenes::prelude::*;

/// The geometric mean of the default tyre's friction and the default ground's.
fn grip() -> f64 {
    (1.7_f64 * 0.6).sqrt()
}

/// The default spring's stiffness for each kilogram that it carries.
fn spring_rate() -> f64 {
    f64::from(2.0 * PI * 1.5) * f64::from(2.0 * PI * 1.5)
}

fn car_on_ground(stage: &mut Stage) -> Body {
    stage.add(ground(10_000.0));
    let car = add_car(stage, Pose::default());
    stage.run_for(1.0);
    car
}

fn edit_vehicle(stage: &mut Stage, car: Body, change: impl FnOnce(&mut VehicleDef)) {
    let mut def = stage.world.vehicle_def(car).unwrap();
    change(&mut def);
    stage.world.set_vehicle(car, &def).unwrap();
}

fn edit_wheels(stage: &mut Stage, car: Body, change: impl Fn(usize, &mut WheelDef)) {
    for wheel in 0..4 {
        let mut def = stage.world.wheel_def(car, wheel).unwrap();
        change(wheel as usize, &mut def);
        stage.world.set_wheel_def(car, wheel, &def).unwrap();
    }
}

fn wheels(stage: &Stage, car: Body) -> [WheelState; 4] {
    [0, 1, 2, 3].map(|wheel| stage.world.wheel_state(car, wheel).unwrap())
}

fn cruise(stage: &mut Stage, car: Body, speed: f64, seconds: f32) {
    stage.watch(seconds, |stage| {
        let shortfall = (speed - stage.speed(car)) as f32;
        drive(stage, car, |input| input.throttle = shortfall.clamp(0.001, 1.0));
    });
    drive(stage, car, |input| input.throttle = 0.0);
}

#[test]
fn the_springs_carry_the_weight_and_sag_by_their_frequency() {
    under_every_solver([()], |stage, ()| {
        let car = car_on_ground(stage);
        stage.run_for(2.0);
        let sag = GRAVITY / spring_rate();
        for wheel in wheels(stage, car) {
            assert_share(wheel.load.into(), 1500.0 * GRAVITY / 4.0, 0.01);
            assert_share(0.25 - f64::from(wheel.extension), sag, 0.01);
            assert_near(wheel.pose.position.y, 0.33, 1e-3);
        }
    });
}

#[test]
fn braking_distance_follows_the_grip() {
    // Anti-lock brakes use 95% of the peak, and locked wheels slide at 80% of it.
    for (has_anti_lock, share) in [(1, 0.95), (0, 0.8)] {
        under_every_solver([()], |stage, ()| {
            let car = car_on_ground(stage);
            edit_vehicle(stage, car, |def| (def.has_anti_lock, def.engine_inertia) = (has_anti_lock, 0.0));
            cruise(stage, car, 25.0, 12.0);
            let (start, speed) = (stage.position(car), stage.speed(car));
            drive(stage, car, |input| input.brake = 1.0);
            stage.run_for(6.0);
            assert_share((stage.position(car) - start).z, speed * speed / (2.0 * share * grip() * GRAVITY), 0.05);
            assert_near(stage.position(car).x, start.x, 0.1);
            assert_near(stage.speed(car), 0.0, 1e-3);
        });
    }
}

/// Each tyre's stiffness follows its load, so the car steers neutrally and its circle is the same at any speed.
#[test]
fn the_turning_circle_follows_the_steering() {
    for (steering, speed) in [(1.0, 2.0), (-0.4, 5.0), (0.1, 12.0)] {
        under_every_solver([()], |stage, ()| {
            let car = car_on_ground(stage);
            drive(stage, car, |input| input.steering = steering);
            cruise(stage, car, speed, 10.0);
            let rear = f64::from(WHEELBASE) / libm::tan((0.6 * steering).into());
            let radius = libm::hypot(rear, f64::from(WHEELBASE) / 2.0).copysign(rear);
            assert_share(stage.speed(car) / stage.spin(car).y, radius, 0.05);
        });
    }
}

#[test]
fn a_car_stays_parked_on_a_slope_and_rolls_when_let_go() {
    for heading in [0.0, 0.7, PI / 2.0] {
        under_every_solver([()], |stage, ()| {
            let tilt = turn(Vec3::X, 0.35);
            stage.add(ground(400.0).turned(tilt).at(tilt.rotate(-Vec3::Y)));
            let car = add_car(stage, Pose { rotation: tilt * turn(Vec3::Y, heading), ..Pose::default() });
            drive(stage, car, |input| input.hand_brake = 1.0);
            stage.run_for(4.0);
            let parked = stage.position(car);
            stage.run_for(30.0);
            assert_near((stage.position(car) - parked).length(), 0.0, 1e-3);
            if heading == 0.0 {
                drive(stage, car, |input| input.hand_brake = 0.0);
                stage.run_for(2.0);
                let acceleration =
                    GRAVITY * (libm::sin(0.35) - 0.012 * libm::cos(0.35)) / (1.0 + 4.0 * 1.2 / (1500.0 * 0.33 * 0.33));
                assert_share(stage.speed(car), 2.0 * acceleration, 0.02);
            }
        });
    }
}

#[test]
fn the_engine_pulls_through_its_gear_up_to_its_limit() {
    let mut stage = Stage::new();
    let car = car_on_ground(&mut stage);
    edit_vehicle(&mut stage, car, |def| (def.is_automatic, def.torque_curve) = (0, [200.0; 8]));
    drive(&mut stage, car, |input| (input.throttle, input.gear) = (1.0, 2));
    stage.run_for(3.0);
    let before = stage.speed(car);
    stage.run_for(1.0);
    let (ratio, radius) = (2.0 * 3.6, 0.33);
    let force = 200.0 * ratio / radius - 0.012 * 1500.0 * GRAVITY;
    assert_share(
        stage.speed(car) - before,
        force / (1500.0 + (4.0 * 1.2 + 0.15 * ratio * ratio) / (radius * radius)),
        0.02,
    );
    stage.run_for(20.0);
    assert_share(stage.speed(car), 680.0 / ratio * radius, 0.02);
}

#[test]
fn an_automatic_shifts_up_and_down_and_reverses() {
    let mut stage = Stage::new();
    let car = car_on_ground(&mut stage);
    let mut gears = Vec::new();
    for (throttle, brake, seconds) in [(1.0, 0.0, 45.0), (0.0, 0.3, 25.0), (-1.0, 0.0, 2.0)] {
        drive(&mut stage, car, |input| (input.throttle, input.brake) = (throttle, brake));
        stage.watch(seconds, |stage| gears.push(stage.world.vehicle_state(car).unwrap().gear));
    }
    gears.dedup();
    assert_eq!(gears, [1, 2, 3, 4, 5, 4, 3, 2, 1, -1]);
    assert!(stage.world.vehicle_state(car).unwrap().speed < -5.0);
}

#[test]
fn a_locked_differential_drives_a_car_with_one_side_on_ice() {
    let [open, locked] = [0.0, 5000.0].map(|lock| {
        let mut stage = Stage::new();
        for (x, friction) in [(50.0, 0.0), (-50.0, 0.6)] {
            stage.add(cuboid([100.0, 2.0, 100.0]).at([x, -1.0, 0.0]).fixed().friction(friction));
        }
        let car = add_car(&mut stage, Pose::default());
        edit_vehicle(&mut stage, car, |def| {
            (def.differential_lock, def.has_traction_control, def.is_automatic) = (lock, 0, 0)
        });
        drive(&mut stage, car, |input| (input.throttle, input.gear) = (0.4, 1));
        stage.run_for(2.0);
        stage.speed(car)
    });
    // An open differential gives the wheels that grip only their half of the torque.
    assert_share(open, locked / 2.0, 0.1);
}

#[test]
fn anti_roll_bars_stiffen_the_roll_by_their_share() {
    let [soft, stiff] = [0.0, 0.5].map(|anti_roll| {
        let mut stage = Stage::new();
        let car = car_on_ground(&mut stage);
        edit_wheels(&mut stage, car, |_, def| def.anti_roll = anti_roll);
        stage.watch(5.0, |stage| stage.world.apply_torque(car, vec3(0.0, 0.0, 1000.0)).unwrap());
        let [left, right, ..] = wheels(&stage, car);
        f64::from(left.extension - right.extension)
    });
    // The weight, at its height above the road, takes that much from the stiffness in roll.
    let (springs, toppling) = (1500.0 * spring_rate() * 0.8 * 0.8, 1500.0 * GRAVITY * 0.565);
    assert_share(soft / stiff, (2.0 * springs - toppling) / (springs - toppling), 0.03);
}

#[test]
fn a_parked_car_sleeps_weighs_on_its_ground_and_falls_when_that_goes() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    let deck = stage.add(cuboid([6.0, 0.2, 8.0]).mass(1000.0).at([0.0, -0.1, 0.0]));
    let mount = stage.weld(WORLD, deck, [0.0, -0.1, 0.0]);
    let car = add_car(&mut stage, Pose::default());
    stage.run_for(4.0);
    assert!(!stage.is_awake(car));
    assert_share(stage.world.joint_reaction(mount).unwrap().force.y.into(), 2500.0 * GRAVITY, 0.01);
    assert_eq!(stage.world.joints(deck).unwrap().collect::<Vec<_>>(), [mount]);
    stage.world.remove_collider(stage.collider(deck)).unwrap();
    stage.run_for(0.5);
    assert_share(-stage.velocity(car).y, 0.5 * GRAVITY, 0.01);
    stage.world.remove_body(deck).unwrap();
    stage.world.remove_body(car).unwrap();
    stage.run(2);
    assert_eq!(stage.world.vehicles().count(), 0);
    stage.world.validate().unwrap();
}

#[test]
fn wheel_joints_carry_drive_steer_and_brake() {
    each_solver(|stage| {
        stage.add(ground(400.0));
        let (chassis, joints) = add_jointed_car(stage, 0.0);
        let edit = |stage: &mut Stage, joints: &[Joint], axis: u32, change: &dyn Fn(&mut AxisDef)| {
            for &joint in joints {
                let mut def = stage.world.joint_axis(joint, axis).unwrap();
                change(&mut def);
                stage.world.set_joint_axis(joint, axis, &def).unwrap();
            }
        };
        stage.run_for(3.0);
        let sag = stage.world.joint_position(joints[0], AXIS_Y).unwrap();
        assert_share(sag.into(), GRAVITY / spring_rate(), 0.02);

        edit(stage, &joints, AXIS_ANGULAR_X, &|def| {
            (def.drive, def.target_speed, def.max_force) = (DRIVE_SPEED, 20.0, 200.0)
        });
        stage.run_for(5.0);
        assert_share(stage.velocity(chassis).z, 20.0 * 0.4, 0.02);

        edit(stage, &joints, AXIS_ANGULAR_X, &|def| (def.drive, def.friction) = (DRIVE_OFF, 200.0));
        let speed = stage.speed(chassis);
        stage.run_for(2.0);
        // Each wheel's spin counts as half its mass again.
        assert_share(speed - stage.speed(chassis), 2.0 * 4.0 * 200.0 / 0.4 / 750.0, 0.05);

        edit(stage, &joints, AXIS_ANGULAR_X, &|def| def.friction = 0.0);
        edit(stage, &joints[..2], AXIS_ANGULAR_Y, &|def| (def.target_position, def.target_speed) = (0.15, 1.0));
        stage.run_for(1.0);
        assert_share(stage.speed(chassis) / stage.spin(chassis).y, f64::from(WHEELBASE) / libm::tan(0.15), 0.1);
    });
}

#[test]
fn a_parked_car_wakes_and_slides_when_its_ground_turns_to_ice() {
    for is_by_material in [false, true] {
        let mut stage = Stage::new();
        stage.enable_sleep();
        let tilt = turn(Vec3::X, 0.2);
        let slope =
            stage.add(ground(400.0).turned(tilt).at(tilt.rotate(-Vec3::Y)).with_collider(|def| def.material = 4));
        let car = add_car(&mut stage, Pose { rotation: tilt, ..Pose::default() });
        drive(&mut stage, car, |input| input.hand_brake = 1.0);
        stage.run_for(4.0);
        assert!(!stage.is_awake(car));
        if is_by_material {
            let mut ice = MaterialDef::default();
            ice.friction = 0.0;
            stage.world.set_material(4, Some(&ice)).unwrap();
        } else {
            stage.edit_collider(slope, |def| def.friction = 0.0);
        }
        stage.run_for(2.0);
        assert_share(stage.speed(car), 2.0 * GRAVITY * libm::sin(0.2), 0.02);
    }
}

#[test]
fn wheels_bear_only_on_solid_colliders_and_only_under_a_dynamic_chassis() {
    let mut stage = Stage::new();
    let deck = stage.add(cuboid([6.0, 0.2, 8.0]).mass(1000.0).at([0.0, -0.1, 0.0]));
    let mount = stage.weld(WORLD, deck, [0.0, -0.1, 0.0]);
    stage.add(cuboid([6.0, 0.2, 8.0]).fixed().flags(COLLIDER_QUERY_ONLY));
    let car = add_car(&mut stage, Pose::default());
    for (kind, mass) in [(BODY_DYNAMIC, 2500.0), (BODY_KINEMATIC, 1000.0)] {
        stage.world.set_body_kind(car, kind).unwrap();
        stage.run_for(3.0);
        assert_share(stage.world.joint_reaction(mount).unwrap().force.y.into(), mass * GRAVITY, 0.01);
    }
}

#[test]
fn the_springs_take_a_low_step_at_speed_wherever_in_a_step_it_comes() {
    for (speed, rise) in [(12.0, 0.1), (30.0, 0.04)] {
        for phase in 0..6 {
            let mut stage = Stage::new();
            let car = car_on_ground(&mut stage);
            cruise(&mut stage, car, speed, 20.0);
            let edge = stage.position(car).z + 10.0 + speed / 60.0 * f64::from(phase) / 6.0;
            stage.add(cuboid([20.0, 2.0 * rise, 200.0]).at([0.0, 0.0, edge + 100.0]).fixed());
            stage.watch(2.5, |stage| {
                // A spring that is pressed by the rise gives its load at most this speed.
                assert!(stage.velocity(car).y < 2.0 * rise * spring_rate().sqrt(), "{:?}", stage.velocity(car));
                assert!(stage.pose(car).rotation.rotate(Vec3::Y).y > 0.99);
            });
            assert!(stage.position(car).z > edge + 10.0);
        }
    }
}

#[test]
fn a_kerb_that_is_met_at_an_angle_and_at_speed_does_not_throw_it() {
    for (yaw, phase) in [0.3, 0.5, 0.9].into_iter().flat_map(|yaw| (0..12).map(move |phase| (yaw, phase))) {
        let mut stage = Stage::new();
        let car = car_on_ground(&mut stage);
        cruise(&mut stage, car, 36.0, 25.0);
        let edge = stage.position(car).z + 10.0 + 0.05 * f64::from(phase);
        stage.add(cuboid([20.0, 0.3, 0.3]).at([0.0, 0.0, edge]).turned(turn(Vec3::Y, yaw)).fixed());
        stage.watch(2.0, |stage| {
            assert!(stage.velocity(car).y < 2.0 * 0.15 * spring_rate().sqrt(), "{:?}", stage.velocity(car));
            assert!(stage.pose(car).rotation.rotate(Vec3::Y).y > 0.97, "{yaw} rad, phase {phase}");
        });
        assert!(stage.position(car).z > edge + 10.0);
    }
}
