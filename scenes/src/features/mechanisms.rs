//! The kinds of joint beyond balls and hinges, with their limits and drives.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new(
        "sliders",
        "Blocks slide down rails to a hard, a bouncy and a soft limit, or against friction.",
        sliders,
    ),
    Scene::new("springs", "Weights hang from a rod, a rope, and springs of rising damping.", springs),
    Scene::new("cones", "Rods whirl inside a round, an elliptical and a square limit.", cones),
    Scene::new("gears", "A servo turns a gear, which turns another, which drives a rack.", gears),
    Scene::new("pulley", "A cube lifts one half as heavy again, through a block and tackle.", pulley),
    Scene::new("breaking", "A heavy ball rolls onto a shelf of welded planks, which gives way.", breaking),
    Scene::new("wheel_joints", "A cart on four wheel joints drives over rough ground. Keys steer it.", wheel_joints)
        .steps(600),
    Scene::new("crane", "A tower crane hoists, slews and runs its trolley. Keys work it.", crane).steps(600),
];

fn sliders(stage: &mut Stage) {
    stage.add(ground(20.0));
    let tilt = turn(Vec3::Z, -0.5);
    let down = tilt.rotate(Vec3::X);
    for lane in 0..4 {
        let top = vec3(-2.0, 4.0, 1.2 * lane as f32 - 1.8);
        let rail = stage.add(cuboid([5.0, 0.08, 0.08]).at(top + down * 2.0).turned(tilt).fixed());
        let block = stage.add(cuboid([0.5; 3]).at(top).turned(tilt).mass(10.0));
        let joint = stage.join(if lane == 0 { JOINT_CYLINDRICAL } else { JOINT_SLIDER }, rail, block, top, down);
        stage.edit_axis(joint, AXIS_X, |def| {
            (def.has_limit, def.upper) = (1, 3.0);
            match lane {
                1 => def.limit_restitution = 0.8,
                2 => (def.limit_stiffness, def.limit_damping) = (1.0, 0.1),
                3 => def.friction = 42.0,
                _ => {}
            }
        });
        stage.set_velocity(block, Vec3::ZERO, down * 4.0);
    }
}

fn springs(stage: &mut Stage) {
    stage.add(ground(20.0));
    let beam = stage.add(cuboid([8.0, 0.1, 0.1]).at([0, 5, 0]).fixed());
    for lane in 0..5 {
        let hook = vec3(1.6 * lane as f32 - 3.2, 5.0, 0.0);
        let weight = stage.add(cuboid([0.5; 3]).at(hook + vec3(0.0, -0.85, 0.8)));
        let joint = stage.connect(JOINT_DISTANCE, (beam, hook), (weight, hook + vec3(0.0, -0.6, 0.8)));
        stage.edit_axis(joint, AXIS_DISTANCE, |def| match lane {
            0 => {}
            1 => (def.lower, def.upper) = (0.0, 2.5),
            _ => {
                (def.has_limit, def.drive, def.target_position) = (0, DRIVE_SPRING, 1.8);
                (def.stiffness, def.damping) = (1.0, [0.0, 0.1, 1.0][lane - 2]);
            }
        });
    }
}

fn cones(stage: &mut Stage) {
    stage.add(ground(20.0));
    for (x, [wide, narrow], is_square) in [(-2.5, [0.6, 0.6], 0), (0.0, [1.0, 0.3], 0), (2.5, [0.5, 0.5], 1)] {
        let pivot = vec3(x, 1.0, 0.0);
        let post = stage.add(cuboid([0.2, 1.0, 0.2]).at([x, 0.5, 0.0]).fixed());
        let rod = stage.add(capsule(0.08, 0.6).at(pivot + Vec3::Y * 0.7).mass(5.0));
        let joint = stage.join(JOINT_SWING_TWIST, post, rod, pivot, Vec3::Y);
        stage.edit_joint(joint, |def| def.has_square_swing = is_square);
        stage.world.set_joint_limit(joint, AXIS_ANGULAR_Y, -wide, wide).unwrap();
        stage.world.set_joint_limit(joint, AXIS_ANGULAR_Z, -narrow, narrow).unwrap();
        stage.script(move |stage| {
            let (sin, cos) = libm::sincosf(2.0 * stage.time());
            stage.world.apply_force(rod, vec3(60.0 * cos, 50.0, 60.0 * sin), None).unwrap();
        });
    }
}

fn gears(stage: &mut Stage) {
    stage.add(ground(20.0));
    let [small, large] = [(-1.5, 0.5), (0.0, 1.0)].map(|(x, radius): (f32, f32)| {
        let hub = shape(Geometry::cylinder(radius - 0.08, 0.1)).turned(turn(Vec3::X, PI / 2.0));
        let gear = stage.add(hub.at([x, 2.0, 0.0]).group(1));
        let bars = (8.0 * radius) as usize;
        for bar in 0..bars {
            let angle = PI * (bar as f32 + radius) / bars as f32;
            stage.attach(
                gear,
                cuboid([2.0 * radius + 0.14, 0.18, 0.14]).turned(turn(Vec3::Y, angle)).group(1).density(100.0),
            );
        }
        stage.hinge(WORLD, gear, [x, 2.0, 0.0], Vec3::Z)
    });
    let rack = stage.add(cuboid([5.0, 0.2, 0.2]).at([0.0, 0.85, 0.0]).group(1));
    let rail = stage.join(JOINT_SLIDER, WORLD, rack, stage.position(rack), Vec3::X);
    stage.mesh(JOINT_GEAR, small, large, 2.0);
    stage.mesh(JOINT_RACK_AND_PINION, large, rail, 1.0);
    stage.script(move |stage| stage.servo(small, AXIS_ANGULAR_X, 4.0 * libm::sinf(stage.time()), 1e4));
}

fn pulley(stage: &mut Stage) {
    stage.add(ground(20.0));
    stage.add(cuboid([4.0, 0.1, 0.1]).at([0, 5, 0]).fixed());
    let bodies = [(-1.5, 4.0, 100.0), (1.5, 0.4, 150.0)]
        .map(|(x, y, mass)| stage.add(cuboid([0.8; 3]).at([x, y, 0.0]).mass(mass)));
    stage.pulley(bodies, [[-1.5, 5.0, 0.0], [1.5, 5.0, 0.0]], 2.0);
}

fn breaking(stage: &mut Stage) {
    stage.add(ground(40.0));
    let mut last = stage.add(cuboid([4, 2, 2]).at([-2, 1, 0]).fixed());
    for index in 0..5 {
        let plank = stage.add(cuboid([0.8, 0.1, 1.6]).at([0.8 * index as f32 + 0.4, 1.95, 0.0]).mass(20.0));
        let weld = stage.weld(last, plank, [0.8 * index as f32, 1.95, 0.0]);
        stage.edit_joint(weld, |def| def.break_torque = 5000.0 - 900.0 * index as f32);
        last = plank;
    }
    stage.add(sphere(0.5).at([-3.0, 2.5, 0.0]).moving([2, 0, 0]).spinning([0, 0, -4]).mass(150.0));
}

/// Adds a cart of 400 kg that faces z, on balls of 20 kg. Returns its chassis and its joints, the front two first.
pub fn add_cart(stage: &mut Stage, ground: impl Xyz) -> (Body, [Joint; 4]) {
    let centre = ground.point() + [0.0, 0.4, 0.0].point();
    let chassis = stage.add(cuboid([1.0, 0.25, 3.0]).at(centre).mass(400.0));
    let wheels = [(-0.9, 1.2), (0.9, 1.2), (-0.9, -1.2), (0.9, -1.2)].map(|(x, z)| {
        let wheel = stage.add(sphere(0.4).at(centre + [x, 0.0, z].point()).mass(20.0).friction(1.0));
        stage.join(JOINT_WHEEL, chassis, wheel, stage.position(wheel), Vec3::X)
    });
    (chassis, wheels)
}

fn wheel_joints(stage: &mut Stage) {
    stage.add(terrain(60, 1.0, |x, z| 0.12 * libm::sinf(0.9 * x) * libm::sinf(0.7 * z)).friction(1.0));
    let (chassis, wheels) = add_cart(stage, [0.0, 0.2, 0.0]);
    stage.view = Some(crate::View::following(chassis, 5.0));
    stage.script(move |stage| {
        let (pace, steering, brakes) =
            stage.keys.map_or((0.5, 0.6, false), |keys| (keys.forward, -keys.right, keys.action));
        for wheel in wheels {
            stage.drive_hinge(wheel, 25.0 * pace, 150.0 * pace.abs());
            stage.edit_axis(wheel, AXIS_ANGULAR_X, |def| def.friction = if brakes { 600.0 } else { 2.0 });
        }
        for &wheel in &wheels[..2] {
            stage.edit_axis(wheel, AXIS_ANGULAR_Y, |def| {
                (def.target_position, def.target_speed) = (0.5 * steering, 2.0)
            });
        }
    });
}

fn crane(stage: &mut Stage) {
    stage.add(ground(40.0));
    let tower = stage.add(cuboid([0.8, 8.0, 0.8]).at([0, 4, 0]).fixed());
    let jib = stage.add(cuboid([11.0, 0.4, 0.5]).at([3.0, 8.2, 0.0]).mass(1500.0));
    let trolley = stage.add(cuboid([0.8, 0.3, 0.7]).at([4.0, 7.85, 0.0]).mass(100.0));
    let load = stage.add(cuboid([1.6, 1.0, 1.0]).at([4.0, 0.5, 0.0]).mass(1000.0));
    let slew = stage.hinge(tower, jib, [0, 8, 0], Vec3::Y);
    let rail = stage.join(JOINT_SLIDER, jib, trolley, [4, 8, 0], Vec3::X);
    stage.world.set_joint_limit(rail, AXIS_X, -2.0, 4.0).unwrap();
    let rope = stage.connect(JOINT_DISTANCE, (trolley, [4.0, 7.7, 0.0]), (load, [4.0, 1.0, 0.0]));
    stage.view = Some(crate::View::around([1, 4, 0], 8.0));

    stage.script(move |stage| {
        let by_script = if stage.time() < 3.0 { (0.0, 0.0, 1.0) } else { (1.0, 0.5, 0.0) };
        let (turning, running, hoisting) = stage
            .keys
            .map_or(by_script, |keys| (-keys.right, keys.forward, f32::from(keys.action) - f32::from(keys.crouch)));
        stage.drive_hinge(slew, 0.3 * turning, 2e4);
        stage.world.set_joint_motor(rail, AXIS_X, running, 3000.0).unwrap();
        let reeled = hoisting * stage.step_length;
        stage
            .edit_axis(rope, AXIS_DISTANCE, |def| (def.lower, def.upper) = (0.0, (def.upper - reeled).clamp(1.0, 9.0)));
    });
    stage.figure("lift_m", move |stage| stage.displacement(load).y);
    stage.worst_figure("worst_stretch_mm", 1, move |stage| {
        1e3 * (stage.gap(rope) - f64::from(stage.world.joint_axis(rope, AXIS_DISTANCE).unwrap().upper))
    });
}
