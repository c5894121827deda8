//! Path joints, against the mechanics of a bead on a wire.

use crate::support::*;
use dolmen_scenes::features::paths::{follow_path, put_on_path};
use dolmen_scenes::prelude::*;

fn through(places: impl IntoIterator<Item = Vec3>) -> Vec<PathPoint> {
    places.into_iter().map(|position| PathPoint { position, up: Vec3::ZERO }).collect()
}

/// An upright circle about the origin, which starts along x at its bottom.
fn hoop(radius: f32) -> Vec<PathPoint> {
    through((0..24).map(|n| turn(Vec3::Z, PI * n as f32 / 12.0).rotate(-Vec3::Y * radius)))
}

#[test]
fn a_bead_on_a_vertical_loop_keeps_its_energy() {
    each_case([(2.0, 1.0), (0.5, 0.02), (20.0, 500.0)], |stage, (radius, mass): (f32, f32)| {
        let speed = (6.0 * GRAVITY as f32 * radius).sqrt();
        let bead = stage.add(sphere(0.05).mass(mass).at([0.0, -radius, 0.0]).moving([speed, 0.0, 0.0]));
        let joint = put_on_path(stage, bead, &hoop(radius), true);
        assert_share(stage.world.joint_path_length(joint).unwrap().into(), f64::from(2.0 * PI * radius), 1e-4);
        let (start, kinetic) = (stage.energy(), stage.kinetic_energy(bead));
        stage.watch(20.0, |stage| {
            assert_near(stage.energy(), start, 0.03 * kinetic);
            assert_share(stage.position(bead).length(), radius.into(), 5e-3);
        });
        assert!(stage.axis_position(joint, AXIS_X) > f64::from(4.0 * PI * radius), "it counts laps");
    });
}

#[test]
fn a_bead_swings_as_a_pendulum_and_the_wire_bears_its_turn() {
    under_every_solver([()], |stage, ()| {
        let bead = stage.add(sphere(0.05).mass(3.0).at(turn(Vec3::Z, 0.1).rotate(-Vec3::Y * 2.0)));
        let joint = put_on_path(stage, bead, &hoop(2.0), true);
        assert_near(stage.axis_position(joint, AXIS_X), 0.2, 1e-3);
        assert_share(
            period(stage, 12.0, |stage| stage.position(bead).x),
            2.0 * f64::from(PI) * (2.0 / GRAVITY).sqrt(),
            0.005,
        );
        stage.set_gravity([0, 0, 0]);
        stage.world.set_joint_motor(joint, AXIS_X, 4.0, 1e3).unwrap();
        stage.run_for(2.0);
        assert_share(stage.axis_speed(joint, AXIS_X), 4.0, 0.005);
        assert_share(stage.reaction(joint).force.length().into(), 3.0 * 16.0 / 2.0, 0.02);
    });
}

#[test]
fn a_car_that_turns_with_a_helix_slides_down_as_its_inertia_says() {
    each_solver(|stage| {
        let (radius, drop) = (1.0, 0.3);
        let place = |angle: f32| vec3(radius * libm::cosf(angle), -drop * angle, radius * libm::sinf(angle));
        let helix: Vec<_> =
            (-8..100).map(|n| PathPoint { position: place(n as f32 * PI / 8.0), up: Vec3::Y }).collect();
        let tangent = vec3(0.0, -drop, radius).normalized();
        let car = stage
            .add(sphere(1.0).at(place(0.0)).turned(turn(Vec3::Y, -PI / 2.0) * turn(Vec3::Z, libm::asinf(tangent.y))));
        let joint = put_on_path(stage, car, &helix, false);
        follow_path(stage, joint);
        stage.run_for(2.5);
        // For each radian it moves by √(r² + drop²), and turns about y by that radian.
        let acceleration = GRAVITY * f64::from(drop * drop / (radius * radius + drop * drop + 0.4));
        assert_share(-stage.position(car).y, 0.5 * acceleration * 2.5 * 2.5, 0.02);
        let on_path = stage.world.joint_path_pose(joint, stage.axis_position(joint, AXIS_X) as f32).unwrap();
        assert_close(stage.position(car), on_path.position, 2e-3);
        assert!(angle_between(stage.pose(car).rotation, on_path.rotation) < 0.01);
    });
}

#[test]
fn a_heavy_gondola_stays_on_its_cable_and_stops_at_its_end() {
    each_solver(|stage| {
        let cable =
            through((0..=10).map(|n| vec3(3.0 * n as f32, 0.02 * (n * (n - 20)) as f32, libm::sinf(0.5 * n as f32))));
        let trolley = stage.add(sphere(0.1).mass(5.0));
        let cabin = stage.add(cube().mass(500.0).at([0, -2, 0]).with_body(|def| def.angular_damping = 2.0));
        stage.ball(trolley, cabin, [0, 0, 0]);
        let joint = put_on_path(stage, trolley, &cable, false);
        stage.world.set_joint_motor(joint, AXIS_X, 3.0, 4e3).unwrap();
        stage.watch(15.0, |stage| {
            assert!(stage.axis_position(joint, AXIS_Y).abs() < 0.01 && stage.axis_position(joint, AXIS_Z).abs() < 0.01)
        });
        assert_close(stage.position(trolley), cable[10].position, 0.01);
    });
}

#[test]
fn a_track_that_is_free_recoils() {
    each_solver(|stage| {
        stage.set_gravity([0, 0, 0]);
        let (track, bead) =
            (stage.add(cube().mass(4.0)), stage.add(sphere(0.1).mass(1.0).at([0, -2, 0]).moving([3, 0, 0])));
        let mut def = JointDef::default();
        (def.kind, def.body_a, def.body_b) = (JOINT_PATH, track, bead);
        let joint = stage.add_joint(&def);
        stage.world.set_joint_path(joint, &hoop(2.0), true).unwrap();
        let (spin, energy) = (stage.angular_momentum(), stage.energy());
        stage.run_for(10.0);
        assert_close(stage.momentum(), [3, 0, 0], 1e-3);
        assert_close(stage.angular_momentum(), spin, 0.02);
        assert_share(stage.energy(), energy, 0.01);
        assert_near((stage.position(bead) - stage.position(track)).length(), 2.0, 2e-3);
    });
}

#[test]
fn a_path_may_cross_itself_and_a_teleport_finds_its_place() {
    each_solver(|stage| {
        let eight = through(
            (0..32)
                .map(|n| PI * n as f32 / 16.0)
                .map(|angle| vec3(6.0 * libm::sinf(angle), 0.0, 3.0 * libm::sinf(2.0 * angle))),
        );
        let bead = stage.add(sphere(0.1).at(eight[1].position));
        let joint = put_on_path(stage, bead, &eight, true);
        let start = stage.axis_position(joint, AXIS_X);
        stage.world.set_joint_motor(joint, AXIS_X, 5.0, 1e6).unwrap();
        stage.run_for(20.0);
        assert_share(stage.axis_position(joint, AXIS_X) - start, 100.0, 0.005);
        stage.world.set_joint_motor(joint, AXIS_X, 0.0, 1e6).unwrap();
        for point in [8, 24] {
            stage.edit_body(bead, |def| {
                (def.pose.position, def.velocity) = (eight[point].position.to_f64(), Velocity::default())
            });
            stage.run_for(0.5);
            assert_close(stage.position(bead), eight[point].position, 2e-3);
        }
    });
}

#[test]
fn repeated_points_change_nothing_and_too_few_are_refused() {
    let mut stage = Stage::new();
    let bead = stage.add(sphere(0.1));
    let joint = put_on_path(&mut stage, bead, &hoop(2.0), true);
    let length = stage.world.joint_path_length(joint);
    let untidy: Vec<PathPoint> = hoop(2.0).into_iter().flat_map(|point| [point; 2]).chain([hoop(2.0)[0]]).collect();
    stage.world.set_joint_path(joint, &untidy, true).unwrap();
    assert_eq!(stage.world.joint_path_length(joint), length);
    assert_eq!(stage.world.set_joint_path(joint, &untidy[..4], true).unwrap_err().cause(), Cause::BadGeometry);
    assert_eq!(stage.world.joint_path(joint).unwrap(), (&untidy[..], true));
}
