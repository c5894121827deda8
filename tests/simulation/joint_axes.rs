//! Limits, drives and friction on each axis of a joint, against closed forms, under every solver.

use crate::support::*;
use dolmen_scenes::prelude::*;
use std::f64::consts::TAU;

/// Of a `Rig`'s body along any axis: its mass in kg, and its moment of inertia in kg m².
const INERTIA: f64 = 10.0;

/// A weightless body that a six-axis joint leaves free along one axis.
#[derive(Clone, Copy)]
struct Rig {
    body: Body,
    joint: Joint,
    axis: u32,
}

impl Rig {
    fn new(stage: &mut Stage, axis: u32) -> Self {
        stage.set_gravity(Vec3::ZERO);
        let body = stage.add(sphere(2.5_f32.sqrt()).mass(INERTIA as f32));
        Rig { body, joint: stage.six_axis(WORLD, body, Vec3::ZERO, 63 - (1 << axis)), axis }
    }

    /// A linear and an angular vector, of which one has this length along the axis.
    fn along(self, amount: f64) -> [Vec3; 2] {
        let mut vectors = [Vec3::ZERO; 2];
        vectors[self.axis as usize / 3][self.axis as usize % 3] = amount as f32;
        vectors
    }

    fn launch(self, stage: &mut Stage, speed: f64) {
        let [linear, angular] = self.along(speed);
        stage.set_velocity(self.body, linear, angular);
    }

    /// Pushes in every step from now on.
    fn load(self, stage: &mut Stage, load: f64) {
        let [force, torque] = self.along(load);
        stage.script(move |stage| {
            stage.world.apply_force(self.body, force, None).unwrap();
            stage.world.apply_torque(self.body, torque).unwrap();
        });
    }

    fn edit(self, stage: &mut Stage, change: impl FnOnce(&mut AxisDef)) {
        stage.edit_axis(self.joint, self.axis, change);
    }

    fn position(self, stage: &Stage) -> f64 {
        stage.axis_position(self.joint, self.axis)
    }

    fn speed(self, stage: &Stage) -> f64 {
        [stage.velocity(self.body), stage.spin(self.body)][self.axis as usize / 3][self.axis as usize % 3]
    }
}

/// Runs a test on each axis, under every solver, at steps of 1/30, 1/60 and 1/240 s in turn.
fn on_every_axis<T: Clone + std::fmt::Debug>(cases: &[T], mut test: impl FnMut(&mut Stage, Rig, T)) {
    let rigs = (0..6).zip([30.0, 60.0, 240.0, 240.0, 30.0, 60.0]);
    let cases = rigs.flat_map(|rig| cases.iter().map(move |case| (rig, case.clone())));
    under_every_solver(cases, |stage, ((axis, rate), case)| {
        stage.step_length = 1.0 / rate;
        let rig = Rig::new(stage, axis);
        test(stage, rig, case);
    });
}

#[test]
fn a_motor_reaches_its_speed_in_the_time_that_its_force_allows() {
    on_every_axis(&[4.0, -4.0], |stage, rig, speed: f64| {
        stage.world.set_joint_motor(rig.joint, rig.axis, speed as f32, 20.0).unwrap();
        stage.watch(3.0, |stage| {
            let expected = -worse(-20.0 / INERTIA * f64::from(stage.time()), -4.0);
            assert_near(rig.speed(stage), expected * speed.signum(), 0.01);
        });
        assert_near(rig.position(stage), 2.0 * speed, 4.0 * substep(stage));
    });
}

#[test]
fn a_spring_has_its_period_and_keeps_its_amplitude_in_either_units() {
    on_every_axis(&[(SPRING_FREQUENCY, 0.5), (SPRING_STIFFNESS, INERTIA * TAU * TAU / 4.0)], |stage, rig, case| {
        rig.edit(stage, |def| {
            (def.drive, def.target_position, def.spring_units, def.stiffness) =
                (DRIVE_SPRING, 0.5, case.0, case.1 as f32);
        });
        let mut late = 0.0;
        let period = period(stage, 9.0, |stage| {
            late = worse(late, if stage.time() > 6.0 { rig.position(stage) - 0.5 } else { 0.0 });
            rig.position(stage) - 0.5
        });
        assert_share(period, 2.0, 0.002);
        assert_share(late, 0.5, 0.06);
    });
}

#[test]
fn a_damped_spring_overshoots_by_its_ratio_and_settles_at_its_load_over_its_stiffness() {
    on_every_axis(&[0.3, 1.0], |stage, rig, ratio: f64| {
        rig.edit(stage, |def| (def.drive, def.stiffness, def.damping) = (DRIVE_SPRING, 0.5, ratio as f32));
        rig.load(stage, 50.0);
        let (sag, mut peak) = (50.0 / (INERTIA * TAU * TAU / 4.0), 0.0);
        stage.watch(10.0, |stage| peak = worse(peak, rig.position(stage)));
        let overshoot = libm::exp(-TAU / 2.0 * ratio / (1.0 - ratio * ratio).sqrt());
        assert_share(peak, sag * (1.0 + overshoot), 0.015);
        assert_share(rig.position(stage), sag, 0.001);
    });
}

#[test]
fn a_spring_too_stiff_for_the_step_is_stable() {
    on_every_axis(&[100.0, 1e3, 1e5], |stage, rig, frequency| {
        rig.edit(stage, |def| (def.drive, def.stiffness, def.target_position) = (DRIVE_SPRING, frequency, 0.1));
        stage.watch(3.0, |stage| assert_near(rig.position(stage), 0.1, 0.105));
        assert_near(rig.position(stage), 0.1, 0.001);
    });
}

#[test]
fn a_servo_travels_at_its_speed_past_whole_turns_and_stops_without_overshoot() {
    on_every_axis(&[1e18, 100.0], |stage, rig, max_force| {
        rig.edit(stage, |def| {
            (def.drive, def.target_position, def.target_speed, def.max_force) = (DRIVE_POSITION, 8.0, 4.0, max_force);
        });
        stage.run_for(1.0);
        assert_share(rig.speed(stage), 4.0, 0.01);
        stage.watch(4.0, |stage| assert!(rig.position(stage) < 8.002));
        assert_near(rig.position(stage), 8.0, 0.001);
    });
}

#[test]
fn a_servo_or_friction_holds_a_load_only_up_to_its_force() {
    on_every_axis(&[(true, 95.0), (true, 110.0), (false, 95.0), (false, 110.0)], |stage, rig, (is_servo, load)| {
        rig.edit(stage, |def| match is_servo {
            true => (def.drive, def.max_force) = (DRIVE_POSITION, 100.0),
            false => def.friction = 100.0,
        });
        rig.load(stage, load);
        stage.run_for(1.0);
        let early = rig.speed(stage);
        stage.run_for(1.0);
        assert_near(rig.speed(stage) - early, worse(load - 100.0, 0.0) / INERTIA, 0.005);
        assert!(load > 100.0 || rig.position(stage).abs() < 0.003);
    });
}

#[test]
fn friction_stops_an_axis_in_the_distance_that_takes_its_energy() {
    on_every_axis(&[()], |stage, rig, ()| {
        rig.edit(stage, |def| def.friction = 20.0);
        rig.launch(stage, 3.0);
        stage.run_for(2.0);
        assert_near(rig.position(stage), 0.5 * INERTIA * 9.0 / 20.0, 1.5 * substep(stage) + 0.002);
        assert_near(rig.speed(stage), 0.0, 1e-4);
    });
}

#[test]
fn a_servo_slower_than_the_threshold_of_sleep_arrives_and_then_sleeps() {
    on_every_axis(&[()], |stage, rig, ()| {
        stage.enable_sleep();
        rig.edit(stage, |def| (def.drive, def.target_position, def.target_speed) = (DRIVE_POSITION, 0.02, 0.01));
        stage.run_for(4.0);
        assert_near(rig.position(stage), 0.02, 0.001);
        assert!(!stage.is_awake(rig.body));
    });
}

#[test]
fn a_hard_limit_gives_back_its_share_of_the_speed() {
    on_every_axis(
        &[(0.0, 5.0), (0.0, -5.0), (0.5, 5.0), (1.0, -5.0)],
        |stage, rig, (restitution, speed): (f64, f64)| {
            rig.edit(stage, |def| {
                (def.has_limit, def.lower, def.upper, def.limit_restitution) = (1, -4.03, 4.03, restitution as f32);
            });
            rig.launch(stage, speed);
            stage.watch(1.2, |stage| assert_near(rig.position(stage), 0.0, 4.04));
            assert_near(rig.speed(stage), -restitution * speed, 0.01);
        },
    );
}

#[test]
fn a_limit_that_is_set_behind_an_axis_brings_it_to_the_edge_and_no_farther() {
    on_every_axis(&[(0.5, 2.0, 0.5), (-2.0, -0.5, -0.5)], |stage, rig, (lower, upper, edge)| {
        stage.world.set_joint_limit(rig.joint, rig.axis, lower, upper).unwrap();
        stage.run_for(2.0);
        assert_near(rig.position(stage), edge, 0.005);
    });
}

#[test]
fn a_limit_lets_go_at_once_and_overrules_a_motor() {
    on_every_axis(&[()], |stage, rig, ()| {
        stage.world.set_joint_limit(rig.joint, rig.axis, -5.0, 0.5).unwrap();
        stage.world.set_joint_motor(rig.joint, rig.axis, 2.0, 500.0).unwrap();
        stage.run_for(2.0);
        assert_near(rig.position(stage), 0.5, 0.005);
        stage.world.set_joint_motor(rig.joint, rig.axis, 0.0, 0.0).unwrap();
        rig.launch(stage, -2.0);
        stage.run_for(0.5);
        assert_share(rig.speed(stage), -2.0, 0.02);
    });
}

#[test]
fn a_soft_limit_is_a_spring_that_acts_only_outside() {
    on_every_axis(&[()], |stage, rig, ()| {
        rig.edit(stage, |def| (def.has_limit, def.lower, def.upper, def.limit_stiffness) = (1, -1.0, 1.0, 0.5));
        rig.launch(stage, 2.0);
        stage.watch(0.4, |stage| assert_near(rig.speed(stage), 2.0, 1e-5));
        let mut farthest = 0.0;
        stage.watch(1.6, |stage| farthest = worse(farthest, rig.position(stage)));
        assert_share(farthest - 1.0, 2.0 / (0.5 * TAU), 0.01);
        assert_share(rig.speed(stage), -2.0, 0.015);
    });
}

#[test]
fn a_spring_on_the_distance_between_two_bodies_uses_their_reduced_mass() {
    under_every_solver([(SPRING_FREQUENCY, 1.0), (SPRING_STIFFNESS, 1.5 * TAU * TAU)], |stage, (units, stiffness)| {
        let [a, b] = [(0, 2.0), (2, 6.0)].map(|(x, mass)| stage.add(sphere(0.2).at([x, 0, 0]).mass(mass)));
        let joint = stage.connect(JOINT_DISTANCE, (a, [0, 0, 0]), (b, [2, 0, 0]));
        stage.edit_axis(joint, AXIS_DISTANCE, |def| {
            (def.has_limit, def.drive, def.target_position) = (0, DRIVE_SPRING, 1.7);
            (def.spring_units, def.stiffness) = (units, stiffness as f32);
        });
        assert_share(period(stage, 5.0, |stage| stage.gap(joint) - 1.7), 1.0, 0.002);
    });
}

#[test]
fn drives_turn_a_body_to_any_target_rotation_by_the_shortest_way() {
    let cases = (0..6).flat_map(|seed| [(seed, DRIVE_POSITION), (seed, DRIVE_SPRING)]);
    under_every_solver(cases, |stage, (seed, drive)| {
        let mut random = Random::new(seed);
        let (place, target) = (random.rotation(), random.rotation());
        let body = stage.add(cube());
        let joint =
            stage.add_joint(&stage.joint_def(JOINT_BALL, WORLD, body, Pose { rotation: place, ..Pose::default() }));
        for axis in AXIS_ANGULAR_X..=AXIS_ANGULAR_Z {
            stage.edit_axis(joint, axis, |def| (def.drive, def.stiffness, def.damping) = (drive, 2.0, 1.0));
        }
        stage.world.set_joint_target_rotation(joint, Some(target)).unwrap();
        let (goal, mut last, mut path) = (place * target * place.inverse(), Quat::IDENTITY, 0.0);
        stage.watch(2.0, |stage| path += angle_between(std::mem::replace(&mut last, stage.pose(body).rotation), last));
        assert_near(angle_between(last, goal), 0.0, 1e-3);
        assert_share(path, angle_between(goal, Quat::IDENTITY), 0.05);
    });
}

#[test]
fn a_target_rotation_turns_a_lone_free_axis_too() {
    under_every_solver(AXIS_ANGULAR_X..=AXIS_ANGULAR_Z, |stage, axis| {
        let rig = Rig::new(stage, axis);
        rig.edit(stage, |def| def.drive = DRIVE_POSITION);
        stage.world.set_joint_target_rotation(rig.joint, Some(turn(rig.along(1.0)[1], 2.5))).unwrap();
        stage.run_for(2.0);
        assert_near(rig.position(stage), 2.5, 1e-3);
    });
}
