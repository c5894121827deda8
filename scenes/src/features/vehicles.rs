//! Cars, a motorcycle and a tank.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("car", "A car on cast wheels takes a jump and knocks over crates. Steer it with the keys.", car)
        .steps(600),
    Scene::new(
        "jointed_car",
        "A buggy on four wheel joints crosses rough ground. Steer it with the keys.",
        jointed_car,
    ),
    Scene::new("motorcycle", "A motorcycle leans through a slalom. Steer it with the keys.", motorcycle).steps(600),
    Scene::new(
        "tracked_vehicle",
        "A tank on cast wheels turns on the spot, and climbs a ramp. Steer it with the keys.",
        tracked,
    )
    .steps(600),
];

/// Metres.
pub const WHEELBASE: f32 = 2.7;
pub const TRACK: f32 = 1.6;

/// A car of 1,500 kg that faces along z, with its tyres on the ground at `place`. The first two wheels steer.
pub fn add_car(stage: &mut Stage, place: Pose) -> Body {
    let body =
        stage.add(cuboid([1.4, 0.5, 4.2]).mass(1450.0).at(place.to_world(vec3(0.0, 0.55, 0.0))).turned(place.rotation));
    stage.attach(body, cuboid([1.3, 0.45, 2.0]).mass(50.0).at([0.0, 0.475, 0.0]));
    stage.world.set_vehicle(body, &VehicleDef::default()).unwrap();
    for (x, z) in CORNERS {
        let mut wheel = WheelDef::default();
        wheel.position = vec3(x, -0.08, z);
        wheel.max_steer = if z > 0.0 { 0.6 } else { 0.0 };
        stage.world.add_wheel(body, &wheel).unwrap();
    }
    body
}

const CORNERS: [(f32, f32); 4] = [
    (TRACK / 2.0, WHEELBASE / 2.0),
    (-TRACK / 2.0, WHEELBASE / 2.0),
    (TRACK / 2.0, -WHEELBASE / 2.0),
    (-TRACK / 2.0, -WHEELBASE / 2.0),
];

/// Changes what a car's driver does.
pub fn drive(stage: &mut Stage, car: Body, change: impl FnOnce(&mut VehicleInput)) {
    let mut input = stage.world.vehicle_input(car).unwrap();
    change(&mut input);
    stage.world.set_vehicle_input(car, &input).unwrap();
}

fn car(stage: &mut Stage) {
    stage.add(ground(600.0));
    stage.add(cuboid([5.0, 0.4, 8.0]).at([0.0, 0.35, 30.0]).turned(turn(Vec3::X, -0.15)).fixed());
    for n in 0..12 {
        stage.add(cuboid([0.8; 3]).density(40.0).at([0.9 * (n % 4) as f32 - 1.35, 0.4 + 0.8 * (n / 4) as f32, 60.0]));
    }
    let car = add_car(stage, Pose::default());
    stage.view = Some(View::following(car, 7.0).from(PI - 0.6, 0.3));
    stage.figure("speed_m_s", move |stage| stage.speed(car));
    stage.script(move |stage| {
        let (speed, is_late) = (stage.world.vehicle_state(car).unwrap().speed, stage.time() > 6.0);
        let keys =
            stage.keys.unwrap_or(Keys { forward: if is_late { 0.0 } else { 1.0 }, action: is_late, ..Keys::default() });
        let is_slowing = keys.forward * speed < -0.5;
        // Less lock at speed, as a driver would use.
        let steering = -keys.right / (1.0 + speed * speed / 150.0);
        drive(stage, car, |input| {
            (input.throttle, input.brake) = if is_slowing { (0.0, 1.0) } else { (keys.forward, 0.0) };
            (input.steering, input.hand_brake) = (0.8 * input.steering + 0.2 * steering, f32::from(keys.action));
        });
    });
}

/// A buggy of 700 kg that faces along z. Returns its chassis and its wheel joints, the two that steer first.
pub fn add_jointed_car(stage: &mut Stage, height: f32) -> (Body, [Joint; 4]) {
    let chassis = stage.add(cuboid([1.2, 0.35, 3.2]).mass(600.0).at([0.0, height + 0.6, 0.0]));
    let joints = CORNERS.map(|(x, z)| {
        let tyre = shape(Geometry::cylinder(0.4, 0.14)).mass(25.0).friction(1.7);
        let wheel = stage.add(tyre.at([x, height + 0.4, z]).turned(turn(Vec3::Z, PI / 2.0)));
        let mut def = JointDef::default();
        (def.kind, def.body_a, def.body_b) = (JOINT_WHEEL, chassis, wheel);
        (def.frame_a.position, def.frame_b.rotation) = (vec3(x, -0.2, z), turn(Vec3::Z, -PI / 2.0));
        stage.world.add_joint(&def).unwrap()
    });
    (chassis, joints)
}

fn jointed_car(stage: &mut Stage) {
    stage.add(terrain(stage.sized(120, 60), 1.0, |x, z| 0.15 * libm::sinf(0.7 * x + 1.0) * libm::sinf(0.5 * z)));
    let (chassis, joints) = add_jointed_car(stage, 0.2);
    stage.view = Some(View::following(chassis, 5.0).from(PI - 0.8, 0.3));
    stage.script(move |stage| {
        let keys = stage.keys.unwrap_or(Keys { forward: 0.4, right: 0.3, ..Keys::default() });
        for (index, joint) in joints.into_iter().enumerate() {
            let mut axle = AxisDef::default();
            axle.drive = if keys.forward == 0.0 { DRIVE_OFF } else { DRIVE_SPEED };
            (axle.target_speed, axle.max_force) = (30.0 * keys.forward, 250.0);
            axle.friction = if keys.action { 1500.0 } else { 5.0 };
            stage.world.set_joint_axis(joint, AXIS_ANGULAR_X, &axle).unwrap();
            let mut steering = stage.world.joint_axis(joint, AXIS_ANGULAR_Y).unwrap();
            (steering.target_position, steering.target_speed) = (if index < 2 { -0.5 * keys.right } else { 0.0 }, 2.0);
            stage.world.set_joint_axis(joint, AXIS_ANGULAR_Y, &steering).unwrap();
        }
    });
}

/// A motorcycle of 250 kg with its rider, which faces along z with its tyres on the ground at `place`.
pub fn add_motorcycle(stage: &mut Stage, place: Pose) -> Body {
    let body =
        stage.add(cuboid([0.25, 0.4, 1.1]).mass(190.0).at(place.to_world(vec3(0.0, 0.55, 0.0))).turned(place.rotation));
    stage.attach(body, capsule(0.17, 0.22).mass(60.0).at([0.0, 0.5, -0.1]).turned(turn(Vec3::X, 0.4)));
    let mut def = VehicleDef::default();
    (def.steering_kind, def.drag_area, def.engine_inertia, def.engine_braking) = (STEERING_LEAN, 0.4, 0.02, 8.0);
    def.torque_curve = def.torque_curve.map(|torque| torque / 7.0);
    stage.world.set_vehicle(body, &def).unwrap();
    for is_front in [true, false] {
        let mut wheel = WheelDef::default();
        (wheel.radius, wheel.width, wheel.travel, wheel.frequency, wheel.inertia) = (0.31, 0.1, 0.16, 2.0, 0.6);
        (wheel.position, wheel.max_steer, wheel.drive_share, wheel.brake_torque) = match is_front {
            true => (vec3(0.0, -0.14, 0.72), 0.6, 0.0, 450.0),
            false => (vec3(0.0, -0.14, -0.72), 0.0, 1.0, 200.0),
        };
        wheel.hand_brake_torque = 400.0 * wheel.drive_share;
        stage.world.add_wheel(body, &wheel).unwrap();
    }
    body
}

fn motorcycle(stage: &mut Stage) {
    stage.add(ground(600.0));
    for n in 0..40 {
        stage.add(cone(0.15, 0.25).at([-1.5, 0.25, 5.0 * n as f32]).fixed());
    }
    let bike = add_motorcycle(stage, Pose::default());
    stage.view = Some(View::following(bike, 2.5).from(PI - 0.3, 0.2));
    stage.figure("speed_m_s", move |stage| stage.speed(bike));
    stage.figure("lean_deg", move |stage| {
        libm::acos(smaller(stage.pose(bike).rotation.rotate(Vec3::Y).y, 1.0).into()).to_degrees()
    });
    stage.script(move |stage| {
        let weave = if stage.time() < 3.0 { 0.0 } else { -0.8 * libm::sinf(1.5 * (stage.time() - 3.0)) };
        let keys = stage.keys.unwrap_or(Keys {
            forward: (14.0 - stage.speed(bike) as f32).clamp(0.0, 1.0),
            right: weave,
            ..Keys::default()
        });
        drive(stage, bike, |input| {
            (input.throttle, input.brake) = (larger(keys.forward, 0.0), larger(-keys.forward, 0.0));
            (input.steering, input.hand_brake) = (-keys.right, f32::from(keys.action));
        });
    });
}

/// Between the middles of a tank's tracks, in metres.
pub const GAUGE: f32 = 2.8;

/// A tank of 30 t on twelve wheels, which faces along z with its tracks on the ground at `place`.
pub fn add_tank(stage: &mut Stage, place: Pose) -> Body {
    let body =
        stage.add(cuboid([2.2, 0.9, 5.6]).mass(24e3).at(place.to_world(vec3(0.0, 0.95, 0.0))).turned(place.rotation));
    stage.attach(body, cylinder(0.9, 0.3).mass(5500.0).at([0.0, 0.75, 0.0]));
    stage.attach(body, cylinder(0.08, 1.4).mass(500.0).at([0.0, 0.8, 2.2]).turned(turn(Vec3::X, PI / 2.0)));
    let mut def = VehicleDef::default();
    (def.steering_kind, def.max_engine_speed, def.idle_speed, def.final_ratio) = (STEERING_TRACKS, 280.0, 60.0, 9.0);
    (def.torque_curve, def.engine_inertia, def.engine_braking) =
        (def.torque_curve.map(|torque| 11.0 * torque), 3.0, 600.0);
    stage.world.set_vehicle(body, &def).unwrap();
    for n in 0..12 {
        let mut wheel = WheelDef::default();
        wheel.position = vec3(GAUGE * ((n % 2) as f32 - 0.5), -0.35, 0.85 * (n / 2) as f32 - 2.125);
        (wheel.radius, wheel.width, wheel.travel, wheel.anti_roll, wheel.friction) = (0.4, 0.5, 0.3, 0.0, 0.9);
        (wheel.brake_torque, wheel.hand_brake_torque) = (12e3, 12e3);
        stage.world.add_wheel(body, &wheel).unwrap();
    }
    body
}

fn tracked(stage: &mut Stage) {
    stage.add(ground(200.0));
    stage.add(cuboid([30.0, 1.0, 12.0]).at([0.0, 0.7, -16.0]).turned(turn(Vec3::X, 0.22)).fixed());
    let tank = add_tank(stage, Pose::default());
    stage.view = Some(View::following(tank, 7.0).from(1.1, 0.35));
    stage.figure("speed_m_s", move |stage| stage.speed(tank));
    stage.script(move |stage| {
        let has_turned = stage.pose(tank).rotation.rotate(Vec3::Z).z < -0.95;
        let keys =
            stage.keys.unwrap_or(Keys { forward: 0.7, right: if has_turned { 0.0 } else { 1.0 }, ..Keys::default() });
        // The inner track runs backward only from a standstill.
        let (is_pivoting, speed) =
            (stage.keys.is_none() || keys.forward == 0.0, stage.world.vehicle_state(tank).unwrap().speed);
        drive(stage, tank, |input| {
            input.throttle = if keys.forward == 0.0 && speed.abs() < 1.0 { keys.right.abs() } else { keys.forward };
            input.steering = -keys.right * if is_pivoting && speed.abs() < 1.0 { 1.0 } else { 0.25 };
            input.brake = f32::from(keys.action);
        });
    });
}
