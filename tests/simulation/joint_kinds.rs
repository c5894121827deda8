//! What each kind of joint holds and what it leaves free, against closed forms, under every solver.

use crate::support::*;
use dolmen_scenes::prelude::*;
use std::f64::consts::TAU;

const LINEAR: u32 = LOCK_X | LOCK_Y | LOCK_Z;
const SWING: u32 = LOCK_ANGULAR_Y | LOCK_ANGULAR_Z;

#[test]
fn a_joint_stops_motion_along_its_locked_axes_and_no_other() {
    let named = [
        (JOINT_BALL, LINEAR),
        (JOINT_SWING_TWIST, LINEAR),
        (JOINT_HINGE, LINEAR | SWING),
        (JOINT_FIXED, 63),
        (JOINT_SLIDER, 63 - LOCK_X),
        (JOINT_CYLINDRICAL, 63 - LOCK_X - LOCK_ANGULAR_X),
    ];
    under_every_solver(
        named.into_iter().chain((0..64).map(|locks| (JOINT_SIX_AXIS, locks))),
        |stage, (kind, locks)| {
            stage.set_gravity(Vec3::ZERO);
            let (rotation, given) = (turn([1, 2, 3], 1.0), [vec3(0.01, -0.02, 0.03), vec3(0.03, 0.01, -0.02)]);
            let body = stage.add(cube().moving(rotation.rotate(given[0])).spinning(rotation.rotate(given[1])));
            let mut def = stage.joint_def(kind, WORLD, body, Pose { rotation, ..Pose::default() });
            def.locked_axes = if kind == JOINT_SIX_AXIS { locks } else { 0 };
            let joint = stage.add_joint(&def);
            assert_eq!(stage.world.joint_def(joint).unwrap().locked_axes, locks);
            stage.run(15);
            for (axis, velocity) in (0..6).zip([stage.velocity(body), stage.spin(body)].map(|v| [v; 3]).as_flattened())
            {
                let expected = if locks >> axis & 1 == 1 { 0.0 } else { given[axis / 3][axis % 3] };
                assert_near(rotation.unrotate(velocity.to_f32())[axis % 3].into(), expected.into(), 5e-4);
            }
        },
    );
}

#[test]
fn any_set_of_locks_holds_between_tumbling_bodies_and_keeps_their_momentum() {
    under_every_solver(0..64, |stage, locks| {
        stage.set_gravity(Vec3::ZERO);
        let mut random = Random::new(locks.into());
        let [a, b] = [-0.6, 0.6].map(|x| {
            let part = cuboid(random.vector(0.6, 1.0)).at([x, 0.0, 0.0]).turned(random.rotation());
            stage.add(part.moving(random.vector(-0.3, 0.3)).spinning(random.vector(-0.6, 0.6)))
        });
        let place = Pose { position: random.vector(-0.3, 0.3).to_f64(), rotation: random.rotation() };
        let joint = stage.add_joint(&stage.joint_def(JOINT_SIX_AXIS, a, b, place));
        stage.edit_joint(joint, |def| def.locked_axes = locks);
        let (momentum, angular_momentum, energy) = (stage.momentum(), stage.angular_momentum(), stage.energy());
        stage.watch(1.0, |stage| {
            for axis in (0..6).filter(|axis| locks >> axis & 1 == 1) {
                assert_near(stage.axis_position(joint, axis), 0.0, 0.005);
            }
        });
        assert_close(stage.momentum(), momentum, 0.01);
        assert_close(stage.angular_momentum(), angular_momentum, 3.0);
        assert!(stage.energy() < 1.01 * energy);
    });
}

#[test]
fn the_speed_of_an_axis_is_the_rate_of_its_position() {
    let mut random = Random::new(1);
    for kind in [JOINT_SIX_AXIS, JOINT_PULLEY].repeat(20) {
        let mut stage = Stage::new();
        let [a, b] = [(); 2].map(|()| {
            let part = cube().kinematic().at(random.vector(-1.0, 1.0)).turned(turn(random.vector(-1.0, 1.0), 0.9));
            stage.add(part.moving(random.vector(-1.0, 1.0)).spinning(random.vector(-1.0, 1.0)))
        });
        let mut def = JointDef::default();
        (def.kind, def.body_a, def.body_b, def.ratio) = (kind, a, b, 2.0);
        (def.frame_a.position, def.frame_b.position) = (random.vector(-1.0, 1.0), random.vector(-1.0, 1.0));
        (def.anchor_a, def.anchor_b) = ([0, 5, 0].point(), [5, 0, 0].point());
        let joint = stage.add_joint(&def);
        let read = |stage: &Stage| {
            [0, 1, 2, 3, 4, 5, 6].map(|axis| (stage.axis_position(joint, axis), stage.axis_speed(joint, axis)))
        };
        let before = read(&stage);
        stage.world.step(0.004).unwrap();
        for (before, after) in before.into_iter().zip(read(&stage)) {
            assert_near((after.0 - before.0) / 0.004, (before.1 + after.1) / 2.0, 2e-3);
        }
    }
}

#[test]
fn a_slider_runs_down_its_rail_and_bears_the_rest_of_the_weight() {
    under_every_solver([JOINT_SLIDER, JOINT_CYLINDRICAL], |stage, kind| {
        let (rail, lever) = (Point::new(0.8, -0.6, 0.0), Point::new(0.4, -0.3, 0.0));
        let load = stage.add(cube().at(lever).mass(10.0));
        let joint = stage.join(kind, WORLD, load, Vec3::ZERO, rail);
        stage.run_for(1.0);
        assert_close(stage.velocity(load), rail * (0.6 * GRAVITY), 0.01);
        assert_near(stage.axis_position(joint, AXIS_X), 0.3 * GRAVITY, 0.3 * GRAVITY * substep(stage) + 0.002);
        let (force, reaction) = (Point::new(0.6, 0.8, 0.0) * (8.0 * GRAVITY), stage.reaction(joint));
        assert_close(reaction.force, force, 0.5);
        assert_close(reaction.torque, lever.cross(force), 0.5);
    });
}

#[test]
fn a_bead_on_a_turning_rod_flies_out_as_a_hyperbolic_cosine() {
    under_every_solver([()], |stage, ()| {
        let rod = stage.add(cuboid([8.0, 0.1, 0.1]).kinematic().spinning([0, 1, 0]));
        let bead = stage.add(sphere(0.2).at([1, 0, 0]).moving([0, 0, -1]).spinning([0, 1, 0]));
        let joint = stage.join(JOINT_SLIDER, rod, bead, Vec3::X, Vec3::X);
        stage.run_for(1.5);
        assert_share(1.0 + stage.axis_position(joint, AXIS_X), libm::cosh(1.5), 0.02);
    });
}

#[test]
fn a_rod_or_a_rope_makes_a_simple_pendulum() {
    under_every_solver([true, false], |stage, is_rope| {
        let (sin, cos) = libm::sincos(0.2);
        let bob = stage.add(sphere(0.2).at([2.0 * sin, -2.0 * cos, 0.0]).mass(5.0));
        let joint = stage.connect(JOINT_DISTANCE, (WORLD, Vec3::ZERO), (bob, stage.position(bob)));
        if is_rope {
            stage.world.set_joint_limit(joint, AXIS_DISTANCE, 0.0, 2.0).unwrap();
        }
        let mut greatest = 0.0;
        let period = period(stage, 10.0, |stage| {
            greatest =
                worse(greatest, if stage.time() > 0.5 { stage.reaction(joint).force.length().into() } else { 0.0 });
            stage.position(bob).x
        });
        assert_share(period, TAU * (2.0 / GRAVITY).sqrt() * (1.0 + 0.04 / 16.0), 0.003);
        assert_share(greatest, 5.0 * GRAVITY * (3.0 - 2.0 * cos), 0.01);
    });
}

#[test]
fn a_rod_pushes_but_a_rope_goes_slack() {
    under_every_solver([()], |stage, ()| {
        let [propped, tied] = [0, 5].map(|x| stage.add(sphere(0.2).at([x, 1, 0])));
        stage.connect(JOINT_DISTANCE, (WORLD, [0, 0, 0]), (propped, [0, 1, 0]));
        let rope = stage.connect(JOINT_DISTANCE, (WORLD, [5, 0, 0]), (tied, [5, 1, 0]));
        stage.world.set_joint_limit(rope, AXIS_DISTANCE, 0.0, 1.0).unwrap();
        stage.run_for(0.5);
        assert_near(stage.velocity(tied).y, -0.5 * GRAVITY, 1e-3);
        stage.run_for(0.3);
        stage.watch(1.0, |stage| assert_near(stage.position(tied).y, -1.0, 0.002));
        assert_near(stage.position(propped).y, 1.0, 0.001);
    });
}

#[test]
fn a_limit_on_distance_can_be_a_circle() {
    under_every_solver([()], |stage, ()| {
        let body = stage.add(sphere(0.2).moving([3, 0, 4]));
        let joint = stage.six_axis(WORLD, body, Vec3::ZERO, 0);
        stage.edit_joint(joint, |def| def.distance_ignores = LOCK_Y);
        stage.world.set_joint_limit(joint, AXIS_DISTANCE, 0.0, 1.0).unwrap();
        stage.run_for(1.0);
        assert_close(Point { y: 0.0, ..stage.position(body) }, [0.6, 0.0, 0.8], 0.005);
        assert_near(stage.velocity(body).y, -GRAVITY, 1e-3);
    });
}

#[test]
fn a_swing_stays_inside_its_ellipse_or_its_square_and_a_twist_inside_its_range() {
    let cases =
        [false, true].into_iter().flat_map(|is_square| [0.0, 0.8, 1.57, 2.5, 4.0, 5.5].map(|way| (is_square, way)));
    under_every_solver(cases, |stage, (is_square, heading)| {
        stage.set_gravity(Vec3::ZERO);
        let (sin, cos) = libm::sincosf(heading);
        let body = stage.add(cube().spinning([2.0, 3.0 * cos, 3.0 * sin]));
        let joint = stage.join(JOINT_SWING_TWIST, WORLD, body, Vec3::ZERO, Vec3::X);
        stage.edit_joint(joint, |def| def.has_square_swing = is_square.into());
        for (axis, lower, upper) in
            [(AXIS_ANGULAR_X, -0.3, 0.3), (AXIS_ANGULAR_Y, -0.5, 1.2), (AXIS_ANGULAR_Z, -0.7, 0.4)]
        {
            stage.world.set_joint_limit(joint, axis, lower, upper).unwrap();
        }
        let (mut farthest, mut most_twist) = (0.0, 0.0);
        stage.watch(2.0, |stage| {
            let rotation = stage.pose(body).rotation;
            let tip = rotation.rotate(Vec3::X);
            let swing = Vec3::X.cross(tip).normalized().to_f64() * libm::acos(tip.x.into());
            let [y, z] = [worse(swing.y / 1.2, swing.y / -0.5), worse(swing.z / 0.4, swing.z / -0.7)];
            farthest = worse(farthest, if is_square { worse(y, z) } else { libm::hypot(y, z) });
            most_twist = worse(most_twist, angle_between(rotation, Quat::from_arc(Vec3::X, tip)));
        });
        assert_near(farthest, 1.0, 0.025);
        assert_near(most_twist, 0.3, 0.01);
    });
}

/// A ball on a hinge to the world, with this moment of inertia.
fn flywheel(stage: &mut Stage, x: f64, axis: Vec3, inertia: f32) -> (Body, Joint) {
    let wheel = stage.add(sphere(0.5).at([x, 0.0, 0.0]).mass(10.0 * inertia));
    (wheel, stage.hinge(WORLD, wheel, stage.position(wheel), axis))
}

#[test]
fn gears_share_a_torque_by_their_ratio_and_never_slip() {
    under_every_solver([(3.0, Vec3::Z), (-0.5, Vec3::Z), (2.0, Vec3::Y)], |stage, (ratio, axis): (f64, Vec3)| {
        let [(first, first_axle), (second, second_axle)] =
            [flywheel(stage, 0.0, Vec3::Z, 1.0), flywheel(stage, 2.0, axis, 4.0)];
        stage.mesh(JOINT_GEAR, first_axle, second_axle, ratio as f32);
        stage.drive_hinge(first_axle, 1000.0, 2.0);
        stage.run_for(10.0);
        let speed = 20.0 / (1.0 + 4.0 / (ratio * ratio));
        assert_share(stage.spin(first).z, speed, 0.005);
        assert_share(stage.spin(second).dot(axis.to_f64()), -speed / ratio, 0.005);
        assert_near(stage.hinge_angle(first_axle), -ratio * stage.hinge_angle(second_axle), 0.002);
    });
}

#[test]
fn a_falling_rack_spins_its_pinion() {
    under_every_solver([()], |stage, ()| {
        let (_, axle) = flywheel(stage, 0.0, Vec3::Z, 1.0);
        let rack = stage.add(cuboid([0.2, 4.0, 0.2]).at([0.7, 0.0, 0.0]).mass(6.0));
        let rail = stage.join(JOINT_SLIDER, WORLD, rack, stage.position(rack), Vec3::Y);
        stage.mesh(JOINT_RACK_AND_PINION, axle, rail, 0.5);
        stage.run_for(2.0);
        assert_share(stage.velocity(rack).y, -2.0 * GRAVITY * 6.0 / (6.0 + 1.0 / 0.25), 0.005);
        assert_near(stage.axis_position(rail, AXIS_X), 0.5 * stage.hinge_angle(axle), 0.002);
    });
}

#[test]
fn a_pulley_is_atwoods_machine_with_a_ratio() {
    under_every_solver([1.0, 2.0], |stage, ratio: f64| {
        let [first, second] = [(-1, 3.0), (1, 2.0)].map(|(x, mass)| stage.add(sphere(0.2).at([x, 0, 0]).mass(mass)));
        let rope = stage.pulley([first, second], [[-1, 9, 0], [1, 9, 0]], ratio as f32);
        stage.run_for(1.0);
        // The rope pulls on the second body `ratio` times, and keeps its length.
        let tension = GRAVITY * (1.0 + ratio) / (1.0 / 3.0 + ratio * ratio / 2.0);
        assert_share(stage.velocity(first).y, tension / 3.0 - GRAVITY, 0.005);
        assert_share(stage.velocity(second).y, ratio * tension / 2.0 - GRAVITY, 0.005);
        assert_share(stage.reaction(rope).force.y.into(), ratio * tension, 0.005);
    });
}

#[test]
fn a_cart_on_wheel_joints_sags_drives_brakes_and_steers() {
    under_every_solver([()], |stage, ()| {
        stage.add(ground(400.0).friction(1.0));
        let (chassis, wheels) = dolmen_scenes::features::mechanisms::add_cart(stage, [0, 0, 0]);
        stage.run_for(3.0);
        let sag = GRAVITY / (1.5 * TAU * 1.5 * TAU);
        wheels.iter().for_each(|&wheel| assert_share(stage.axis_position(wheel, AXIS_Y), sag, 0.02));

        // 400 kg, and four rolling balls of 20 kg and 0.4 m.
        let acceleration = 4.0 * 60.0 / 0.4 / (400.0 + 4.0 * 20.0 * 1.4);
        wheels.iter().for_each(|&wheel| stage.drive_hinge(wheel, 1000.0, 60.0));
        stage.run_for(3.0);
        assert_share(stage.velocity(chassis).z, 3.0 * acceleration, 0.02);
        for wheel in wheels {
            stage.edit_axis(wheel, AXIS_ANGULAR_X, |def| (def.drive, def.friction) = (DRIVE_OFF, 60.0));
        }
        stage.run_for(2.0);
        assert_near(stage.velocity(chassis).z, acceleration, 0.06 * acceleration);

        // Ackermann's angles for a circle of 8 m about a point in line with the rear axle.
        wheels.iter().for_each(|&wheel| stage.edit_axis(wheel, AXIS_ANGULAR_X, |def| def.friction = 0.0));
        for (wheel, x) in [(wheels[0], -0.9), (wheels[1], 0.9)] {
            stage.edit_axis(wheel, AXIS_ANGULAR_Y, |def| def.target_position = libm::atanf(2.4 / (8.0 - x)));
        }
        stage.run_for(3.0);
        assert_share(stage.speed(chassis) / stage.spin(chassis).y, libm::hypot(8.0, 1.2), 0.05);
    });
}

#[test]
fn a_drag_is_a_spring_with_a_limited_force() {
    under_every_solver([()], |stage, ()| {
        let body = stage.add(cube().mass(10.0));
        let drag = stage.join(JOINT_DRAG, WORLD, body, Vec3::ZERO, Vec3::X);
        stage.world.set_joint_drag(drag, [1, 2, 3].point(), 1e4).unwrap();
        stage.run_for(2.0);
        assert_close(stage.position(body), [1.0, 2.0 - GRAVITY / (5.0 * TAU * 5.0 * TAU), 3.0], 1e-3);
        stage.set_gravity(Vec3::ZERO);
        stage.world.set_joint_drag(drag, [301, 2, 403].point(), 50.0).unwrap();
        stage.run_for(1.0);
        assert_close(stage.velocity(body), [3, 0, 4], 0.05);
    });
}

#[test]
fn a_joint_reports_the_force_and_torque_of_what_it_holds_whichever_rows_hold_it() {
    under_every_solver(["lock", "limit", "motor", "servo", "friction"], |stage, way| {
        let beam = stage.add(cuboid([2.0, 0.2, 0.2]).at([1, 0, 0]).mass(10.0));
        let joint =
            stage.six_axis(WORLD, beam, Vec3::ZERO, if way == "lock" { 63 } else { 63 - LOCK_Y - LOCK_ANGULAR_Z });
        for axis in [AXIS_Y, AXIS_ANGULAR_Z].into_iter().filter(|_| way != "lock") {
            stage.edit_axis(joint, axis, |def| match way {
                "limit" => (def.has_limit, def.upper) = (1, 1.0),
                "motor" => def.drive = DRIVE_SPEED,
                "servo" => def.drive = DRIVE_POSITION,
                _ => def.friction = 200.0,
            });
        }
        stage.run_for(2.0);
        assert_close(stage.reaction(joint).force, [0.0, 10.0 * GRAVITY, 0.0], 0.5);
        assert_close(stage.reaction(joint).torque, [0.0, 0.0, 10.0 * GRAVITY], 0.5);
        assert_close(stage.displacement(beam), Vec3::ZERO, 0.005);
    });
}

#[test]
fn a_joint_breaks_once_at_its_load_and_can_be_mended() {
    under_every_solver(
        [(JOINT_BALL, 300.0, 0.0), (JOINT_FIXED, 300.0, 0.0), (JOINT_FIXED, 0.0, 600.0)],
        |stage, case| {
            let (kind, force, torque) = case;
            stage.set_gravity(Vec3::ZERO);
            let body = stage.add(cube().at([2, 0, 0]).mass(10.0));
            let joint = stage.join(kind, WORLD, body, Vec3::ZERO, Vec3::X);
            stage.edit_joint(joint, |def| (def.break_force, def.break_torque) = (force, torque));
            let (direction, mut breaks) = (if torque > 0.0 { Vec3::Y } else { Vec3::X }, Vec::new());
            for pull in 0..330 {
                stage.world.apply_force(body, direction * pull as f32, None).unwrap();
                stage.step();
                breaks.extend(stage.world.broken_joints().iter().map(|&broken| (broken, pull)));
            }
            assert!(breaks.len() == 1 && breaks[0].0 == joint, "{breaks:?}");
            assert_near(breaks[0].1.into(), 300.0, 3.0);
            assert_share(stage.speed(body), (breaks[0].1 + 1..330).map(f64::from).sum::<f64>() / 600.0, 0.01);

            let start = stage.start(body);
            stage.edit_body(body, |def| (def.pose, def.velocity) = (start, Velocity::default()));
            stage.edit_joint(joint, |def| def.is_enabled = 1);
            stage.set_gravity(direction * 10.0);
            stage.run_for(1.0);
            assert_close(stage.displacement(body), Vec3::ZERO, 0.005);
        },
    );
}

#[test]
fn joints_of_all_kinds_in_one_batch_do_what_each_does_alone() {
    let run = |solver: u32, kinds: &[u32]| -> Vec<Point> {
        let mut stage = Stage::with_solver(solver);
        let bodies: Vec<_> = kinds
            .iter()
            .map(|&kind| {
                let body = stage.add(cube().at([1, 0, 0]).moving([0.3, 0.2, 1.0]).spinning([1.0, 0.5, 0.2]).group(1));
                let mut def = stage.joint_def(kind, WORLD, body, Pose::default());
                (def.anchor_a, def.anchor_b, def.locked_axes) =
                    ([0, 3, 0].point(), [0, 3, 0].point(), LOCK_Y | LOCK_ANGULAR_X);
                stage.add_joint(&def);
                body
            })
            .collect();
        stage.run(20);
        bodies.into_iter().map(|body| stage.pose(body).to_world(Vec3::splat(0.5))).collect()
    };
    let kinds: Vec<_> = (0..=JOINT_DRAG).collect();
    for solver in 0..solver_names().len() as u32 {
        for (&kind, together) in kinds.iter().zip(run(solver, &kinds)) {
            println!("case {kind}\nsolver {solver}");
            assert_close(together, run(solver, &[kind])[0], 1e-3);
        }
    }
}

#[test]
fn a_joint_holds_a_body_that_has_locked_axes_of_its_own() {
    let planar = LOCK_Z | LOCK_ANGULAR_X | LOCK_ANGULAR_Y;
    let kinds = [JOINT_BALL, JOINT_HINGE, JOINT_FIXED];
    let cases = kinds.into_iter().flat_map(|kind| [planar, LINEAR, LOCK_X, 63 - LINEAR, 63].map(|locks| (kind, locks)));
    under_every_solver(cases, |stage, (kind, locks)| {
        let body = stage.add(cuboid([1.0, 0.5, 0.3]).at([0.9, 0.4, 0.2]).turned(turn([1, 2, 3], 1.0)).locked(locks));
        let (joint, energy) = (stage.join(kind, WORLD, body, Vec3::ZERO, Vec3::Z), stage.energy());
        stage.set_velocity(body, Vec3::ZERO, [0.1, 0.1, 0.1]);
        stage.watch(3.0, |stage| {
            assert_near(stage.gap(joint), 0.0, 0.03);
            assert!(stage.energy() < energy + 0.05 * stage.mass(body) * GRAVITY);
        });
    });
}

#[test]
fn a_speck_on_a_long_hinged_arm_is_a_simple_pendulum() {
    under_every_solver([0.1, 0.01, 0.002], |stage, radius| {
        let (sin, cos) = libm::sincos(0.2);
        let way = Point::new(0.6, 0.0, 0.8);
        let bob = stage.add(sphere(radius).at(way * (2.0 * sin) - [0.0, 2.0 * cos, 0.0].point()));
        stage.hinge(WORLD, bob, Vec3::ZERO, [0.8, 0.0, -0.6]);
        let period = period(stage, 10.0, |stage| stage.position(bob).dot(way));
        assert_share(period, TAU * (2.0 / GRAVITY).sqrt() * (1.0 + 0.04 / 16.0), 0.01);
    });
}

#[test]
fn a_drag_holds_a_rotation_while_it_has_one() {
    under_every_solver([()], |stage, ()| {
        let plank = stage.add(cuboid([2.0, 0.1, 0.3]).with_body(|def| def.angular_damping = 2.0));
        let drag = stage.join(JOINT_DRAG, WORLD, plank, [-1, 0, 0], Vec3::X);
        let target = turn([1, 2, 3], 1.2);
        stage.world.set_joint_target_rotation(drag, Some(target)).unwrap();
        stage.run_for(3.0);
        assert!(angle_between(stage.pose(plank).rotation, target) < 0.01);
        stage.world.set_joint_target_rotation(drag, None).unwrap();
        stage.run_for(20.0);
        assert_close(stage.pose(plank).rotation.rotate(Vec3::X), [0, -1, 0], 0.02);
    });
}

#[test]
fn a_joint_at_a_pose_in_the_world_starts_closed_there() {
    for far in [0.0, 5e5] {
        let (mut stage, mut random) = (Stage::new(), Random::new(2));
        let [a, b] = [0.0, 2.0].map(|x| stage.add(cube().at([far + x, 0.0, 0.0]).turned(random.rotation())));
        let pose = Pose { position: Point::new(far + 1.013, 0.3, 0.0), rotation: random.rotation() };
        for (body_a, rounding) in [(a, 1e-6), (WORLD, 1e-6 + 1e-7 * far)] {
            let mut def = JointDef::default();
            (def.kind, def.body_a, def.body_b) = (JOINT_HINGE, body_a, b);
            let joint = stage.world.add_joint_at(&def, &pose, None).unwrap();
            let placed = stage.pose(b).carry(&stage.world.joint_def(joint).unwrap().frame_b);
            assert_close(placed.position, pose.position, rounding);
            assert!(
                stage.gap(joint) < 1e-6
                    && stage.hinge_angle(joint).abs() < 1e-6
                    && angle_between(placed.rotation, pose.rotation) < 1e-5
            );
        }
        let mut def = JointDef::default();
        (def.kind, def.body_a, def.body_b) = (JOINT_DISTANCE, a, b);
        let rod = stage.world.add_joint_at(&def, &stage.pose(a), Some(&stage.pose(b))).unwrap();
        assert_near(stage.axis_position(rod, AXIS_DISTANCE), 2.0, 1e-6);
    }
}
