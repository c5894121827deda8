//! Buoyancy and drag, against Archimedes, the metacentre and terminal speeds.

use crate::support::*;
use dolmen_scenes::features::forces::{add_water, wind};
use dolmen_scenes::prelude::*;

fn sea(stage: &mut Stage) {
    stage.world.set_fluid(Some(&FluidDef::default())).unwrap();
}

fn tilt(stage: &Stage, body: Body) -> f64 {
    libm::acos(smaller(stage.pose(body).rotation.rotate(Vec3::Y).y, 1.0).into())
}

#[test]
fn a_box_floats_at_the_depth_of_its_density() {
    let cases = [
        ([2.0, 0.5, 3.0], 500.0),
        ([2.0, 0.5, 3.0], 900.0),
        ([0.2, 0.04, 0.3], 100.0),
        ([20.0, 4.0, 60.0], 300.0),
        ([1.0, 0.02, 2.0], 15.0),
    ];
    under_every_solver(cases, |stage, (size, density): ([f32; 3], f32)| {
        add_water(stage, [200, 50, 200]);
        let raft = stage.add(cuboid(size).density(density).at([0.0, size[1], 0.0]));
        stage.run_for(30.0);
        assert_share(f64::from(0.5 * size[1]) - stage.position(raft).y, f64::from(size[1] * density / 1000.0), 0.01);
    });
}

#[test]
fn round_shapes_float_at_the_depths_of_their_segments() {
    // The share of a ball, and of a log, that is under a chord at `depth` radii from the bottom.
    let ball = |depth: f64| depth * depth * (3.0 - depth) / 4.0;
    let log = |depth: f64| (libm::acos(1.0 - depth) - (1.0 - depth) * (depth * (2.0 - depth)).sqrt()) / f64::from(PI);
    each_case([0.3, 0.8, 1.0, 1.6], |stage, depth| {
        sea(stage);
        let lying = cylinder(0.5, 2.0).turned(turn(Vec3::Z, PI / 2.0) * turn(Vec3::Y, 0.3)).at([10, 0, 0]);
        for body in [(sphere(0.5), ball(depth)), (lying, log(depth))]
            .map(|(part, share)| stage.add(part.density(1000.0 * share as f32)))
        {
            stage.run_for(15.0);
            assert_near(0.5 - stage.position(body).y, 0.5 * depth, 0.01);
            assert!(stage.spin(body).length() < 1e-3);
        }
    });
}

#[test]
fn hulls_compounds_meshes_and_welded_parts_float_as_the_box_that_they_make() {
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles: Vec<[u32; 3]> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    each_solver(|stage| {
        sea(stage);
        let half = |x: f32| cuboid([1.0, 0.5, 2.0]).at([x, 0.0, 0.0]);
        let parts = [
            hull(&corners([2.0, 0.5, 2.0])),
            compound(&[half(-0.5), half(0.5)]),
            shape(Geometry::mesh(&corners([2.0, 0.5, 2.0]), &triangles, 0)),
            cube().scaled([2.0, 0.5, -2.0]),
        ];
        let mut bodies: Vec<Body> =
            (1..).zip(parts).map(|(n, part)| stage.add(part.density(300.0).at([0, 0, 5 * n]))).collect();
        let pair = [-0.5, 0.5].map(|x| stage.add(half(x).density(300.0)));
        stage.weld(pair[0], pair[1], [0, 0, 0]);
        bodies.extend(pair);
        stage.run_for(15.0);
        bodies.into_iter().for_each(|body| assert_share(0.25 - stage.position(body).y, 0.15, 0.01));
    });
}

#[test]
fn a_light_raft_sinks_by_the_weight_of_its_load() {
    under_every_solver([()], |stage, ()| {
        sea(stage);
        let raft = stage.add(cuboid([3.0, 0.3, 3.0]).mass(100.0).at([0.0, 0.05, 0.0]));
        stage.add(cuboid([1.0, 0.3, 1.0]).mass(1000.0).at([0.0, 0.35, 0.0]));
        stage.run_for(20.0);
        assert_share(0.15 - stage.position(raft).y, 1100.0 / 9000.0, 0.01);
    });
}

/// A long block of half the density of water is stable upright if it is over √1.5 times as wide as it is high.
#[test]
fn a_block_rights_itself_or_capsizes_as_its_metacentre_says() {
    let cases = [(1.3, 0.5), (1.15, 0.5), (2.0, 0.5), (0.6, 0.5), (1.05, 0.2), (0.9, 0.2)];
    each_case(cases, |stage, (width, share): (f32, f32)| {
        sea(stage);
        let metacentric_height = width * width / (12.0 * share) - 0.5 * (1.0 - share);
        let block = stage.add(
            cuboid([width, 1.0, 5.0]).density(1000.0 * share).at([0.0, 0.5 - share, 0.0]).turned(turn(Vec3::Z, 0.05)),
        );
        stage.run_for(60.0);
        assert!(
            if metacentric_height > 0.0 { tilt(stage, block) < 0.005 } else { tilt(stage, block) > 0.2 },
            "{}",
            tilt(stage, block)
        );
    });
}

#[test]
fn a_box_bobs_with_the_period_of_its_draught_and_gains_no_height() {
    each_solver(|stage| {
        let mut water = FluidDef::default();
        (water.pressure_drag, water.skin_drag, water.wave_damping) = (0.0, 0.0, 0.0);
        stage.world.set_fluid(Some(&water)).unwrap();
        let body = stage.add(cuboid([4, 1, 4]).density(500.0).at([0.0, 0.2, 0.0]));
        assert_share(
            period(stage, 20.0, |stage| stage.position(body).y),
            2.0 * f64::from(PI) * (0.5 / GRAVITY).sqrt(),
            0.01,
        );
        stage.watch(5.0, |stage| assert!(stage.position(body).y.abs() <= 0.2));
    });
}

#[test]
fn bodies_sink_rise_and_fall_at_their_terminal_speeds() {
    // The fluid's density, the body's, and its size.
    each_case(
        [(1000.0, 2500.0, 0.3), (1000.0, 5.0, 0.5), (1.2, 10.0, 0.4), (1000.0, 7800.0, 0.02)],
        |stage, (fluid, density, size): (f32, f32, f32)| {
            let mut def = wind([0, 0, 0]);
            (def.density, def.skin_drag, def.viscous_speed) = (fluid, 0.0, 0.0);
            stage.world.set_fluid(Some(&def)).unwrap();
            let block = stage.add(cuboid([size; 3]).density(density).locked(LOCK_ANGULAR_X | LOCK_ANGULAR_Z));
            let ball = stage.add(sphere(0.5 * size).density(density).at([5, 0, 0]));
            // The weight in the fluid over the frontal area, and the drag coefficient.
            let terminal = |thickness: f32, drag: f32| {
                f64::from(2.0 * (density - fluid).abs() * thickness * GRAVITY as f32 / (fluid * drag)).sqrt()
            };
            stage.watch(10.0, |stage| assert!(stage.speed(block) < 1.1 * terminal(size, 1.0)));
            assert_share(stage.speed(block), terminal(size, 1.0), 0.01);
            assert_share(stage.speed(ball), terminal(size / 1.5, 0.5), 0.03);
            assert_eq!(stage.velocity(block).y > 0.0, density < fluid);
        },
    );
}

#[test]
fn wind_holds_a_hanging_sign_at_the_angle_of_its_pressure() {
    under_every_solver([()], |stage, ()| {
        let mut air = wind([8, 0, 0]);
        (air.skin_drag, air.viscous_speed) = (0.0, 0.0);
        stage.world.set_fluid(Some(&air)).unwrap();
        let sign = stage.add(cuboid([0.002, 1.0, 1.0]).mass(5.0).at([0.0, -0.5, 0.0]));
        let hinge = stage.hinge(WORLD, sign, [0, 0, 0], [0, 0, 1]);
        stage.run_for(30.0);
        let (sin, cos) = libm::sincos(stage.hinge_angle(hinge));
        assert_share(5.0 * GRAVITY * sin, 0.5 * 1.2 * 64.0 * cos * cos, 0.01);
    });
}

#[test]
fn a_sheet_of_paper_is_carried_along_and_never_outruns_the_wind() {
    each_solver(|stage| {
        stage.set_gravity([0, 0, 0]);
        stage.world.set_fluid(Some(&wind([40, 0, 0]))).unwrap();
        let sheet = stage.add(cuboid([1e-4, 0.3, 0.2]).density(800.0));
        stage.watch(3.0, |stage| assert!(stage.speed(sheet) <= 40.0));
        assert_share(stage.velocity(sheet).x, 40.0, 0.01);
    });
}

#[test]
fn volumes_that_overlap_count_once_and_end_at_their_sides() {
    each_solver(|stage| {
        stage.add(ground(100.0).at([0, -11, 0]));
        add_water(stage, [10, 10, 10]);
        add_water(stage, [8, 8, 8]);
        stage.world.set_fluid(Some(&wind([0, 0, 0]))).unwrap();
        let [inside, outside] = [0, 20].map(|x| stage.add(cuboid([2, 1, 2]).density(400.0).at([x, 0, 0])));
        stage.run_for(15.0);
        assert_share(0.5 - stage.position(inside).y, (400.0 - 1.2) / (1000.0 - 1.2), 0.002);
        assert_near(stage.position(outside).y, -9.5, 0.01);
    });
}

#[test]
fn what_floats_sleeps_until_the_water_moves_or_goes() {
    let changes: [fn(&mut Stage, Body, Collider); 4] = [
        |stage, water, _| stage.edit_body(water, |def| def.pose.position.y -= 1.0),
        |stage, water, _| stage.edit_body(water, |def| (def.kind, def.velocity.linear.y) = (BODY_KINEMATIC, -0.2)),
        |stage, _, sensor| stage.world.set_collider_fluid(sensor, None).unwrap(),
        |stage, water, _| stage.world.remove_body(water).unwrap(),
    ];
    each_case(0..changes.len(), |stage, change| {
        stage.enable_sleep();
        let sensor = add_water(stage, [20, 10, 20]);
        let body = stage.add(cuboid([2.0, 0.5, 2.0]).density(500.0).at([0, 1, 0]).turned(turn([1, 0, 2], 0.2)));
        stage.run_for(120.0);
        assert!(!stage.is_awake(body), "{:?}", stage.world.velocity(body));
        assert_near(stage.position(body).y, 0.0, 0.005);
        stage.world.set_collider_fluid(sensor, Some(&FluidDef::default())).unwrap();
        assert!(!stage.is_awake(body));
        changes[change](stage, stage.world.collider_body(sensor).unwrap(), sensor);
        stage.run_for(5.0);
        assert!(stage.position(body).y < -0.9);
        stage.world.validate().unwrap();
    });
}

#[test]
fn a_body_of_its_own_fluid_lies_along_that_surface() {
    each_solver(|stage| {
        let (raft, mut wave) =
            (stage.add(cuboid([3.0, 0.4, 3.0]).density(500.0).at([0, 3, 0]).locked(LOCK_X)), FluidDef::default());
        (wave.surface_position.y, wave.surface_normal) = (3.0, vec3(libm::sinf(0.1), libm::cosf(0.1), 0.0));
        stage.world.set_body_fluid(raft, Some(&wave)).unwrap();
        let other = stage.add(cube().at([9, 3, 0]));
        stage.run_for(10.0);
        assert_close(stage.pose(raft).rotation.rotate(Vec3::Y), wave.surface_normal, 1e-3);
        assert_share(stage.speed(other), 10.0 * GRAVITY, 1e-3);
    });
}
