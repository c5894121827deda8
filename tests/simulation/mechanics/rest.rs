//! What stands stays, and only that sleeps.

use crate::support::*;
use dolmen_scenes::features::ragdoll::add_ragdoll;
use dolmen_scenes::prelude::*;

#[test]
fn a_brick_wall_stands_for_a_minute_awake() {
    let mut stage = Stage::new();
    stage.add(ground(40.0));
    for course in 0..16 {
        for place in 0..6 - course % 2 {
            let x = 0.216 * (place as f32 + 0.5 * (course % 2) as f32);
            stage.add(cuboid([0.215, 0.065, 0.1025]).at([x, 0.065 * (course as f32 + 0.5), 0.0]).density(1900.0));
        }
    }
    stage.run_for(60.0);
    stage.bodies.iter().for_each(|&brick| assert_close(stage.displacement(brick), Vec3::ZERO, 0.003));
}

#[test]
fn a_ball_does_not_sleep_on_a_gentle_slope() {
    for slope in [0.003, 0.01] {
        let mut stage = Stage::new();
        stage.enable_sleep();
        stage.set_gravity([GRAVITY * slope, -GRAVITY, 0.0]);
        stage.add(plane().fixed());
        let ball = stage.add(sphere(0.3).at([0.0, 0.3, 0.0]));
        stage.run_for(5.0);
        assert_share(stage.velocity(ball).x, 5.0 * GRAVITY * slope * 5.0 / 7.0, 0.02);
    }
}

#[test]
fn a_body_does_not_sleep_in_weak_gravity() {
    let mut stage = Stage::new();
    stage.enable_sleep();
    stage.set_gravity([0.0, -0.002, 0.0]);
    let cube = stage.add(cube());
    stage.run_for(10.0);
    assert_share(stage.velocity(cube).y, -0.02, 0.001);
}

#[test]
fn a_fallen_ragdoll_sleeps() {
    for seed in 0..8 {
        let mut stage = Stage::new();
        stage.enable_sleep();
        stage.add(ground(40.0));
        let rotation = dolmen_scenes::Random::new(seed).rotation();
        let (pelvis, _) = add_ragdoll(&mut stage, Pose { position: Point::new(0.0, 2.0, 0.0), rotation });
        stage.run_for(15.0);
        assert!(!stage.is_awake(pelvis), "seed {seed}");
    }
}

#[test]
fn a_wobbling_drum_comes_to_rest() {
    for heading in 0..6 {
        let mut stage = Stage::new();
        stage.enable_sleep();
        stage.add(ground(100.0));
        let drum = cylinder(0.25, 0.3).at([0.0, 0.33, 0.0]).turned(turn(Vec3::X, 0.11) * turn(Vec3::Y, heading as f32));
        let drum = drum.moving([0.4, 0.0, 0.2]).spinning([0.5, 0.5, -1.0]);
        let drum = stage.add(drum.with_body(|def| (def.linear_damping, def.angular_damping) = (0.1, 0.1)));
        stage.run_for(30.0);
        assert!(!stage.is_awake(drum), "heading {heading}");
    }
}

#[test]
fn thin_boards_between_layers_of_crates_do_not_creep() {
    let thin = [0.2, 0.212, 0.23].map(|board| (4, 4, 2.0, board));
    for (abreast, layers, size, board) in
        [(7, 3, 1.0, 0.15), (5, 2, 1.0, 0.15), (3, 2, 0.6, 0.04)].into_iter().chain(thin)
    {
        let (mut stage, pitch, tall) = (Stage::new(), 1.02 * size, 0.9 * size);
        stage.add(ground(40.0));
        for floor in (0..layers).map(|layer| (tall + board) * layer as f32) {
            let width = pitch * abreast as f32;
            stage.add(cuboid([width, board, width]).at([0.0, floor + 0.5 * board, 0.0]));
            for cells in (0..abreast * abreast).map(|place| [place % abreast, place / abreast]) {
                let [x, z] = cells.map(|cell| pitch * (cell as f32 + 0.5) - 0.5 * width);
                stage.add(cuboid([size, tall, size]).at([x, floor + board + 0.5 * tall, z]));
            }
        }
        stage.run_for(10.0);
        for moved in stage.bodies.iter().map(|&body| stage.displacement(body)) {
            assert_close([moved.x, 0.0, moved.z], Vec3::ZERO, 1e-3);
            assert_near(moved.y, 0.0, 0.02);
        }
    }
}

#[test]
fn a_pyramid_stands_and_a_chain_hangs_still_under_steps_of_uneven_length() {
    for [short, long] in [[0.1, 16.7], [1.0, 16.7], [3.0, 16.7], [6.0, 16.7], [8.0, 33.3], [16.7, 33.3], [10.0, 60.0]] {
        let mut stage = Stage::new();
        stage.add(ground(40.0));
        for (row, column) in
            (0..10).flat_map(|row| (0..10 - row).map(move |column| (f64::from(row), f64::from(column))))
        {
            stage.add(cuboid([0.5; 3]).at([0.52 * column + 0.26 * row, 0.25 + 0.5 * row, 0.0]));
        }
        (0..8).fold(WORLD, |above, link| {
            let top = 5.0 - 0.3 * f64::from(link);
            let body = stage.add(cuboid([0.05, 0.25, 0.05]).at([-3.0, top - 0.15, 0.0]).mass(if link < 7 {
                1.0
            } else {
                30.0
            }));
            stage.ball(above, body, [-3.0, top, 0.0]);
            body
        });
        for step in 0..1200 {
            stage.step_length = 1e-3 * if step % 2 == 0 { long } else { short };
            stage.step();
        }
        for body in stage.dynamic_bodies() {
            let (moved, speed) = (stage.displacement(body).length(), stage.speed(body));
            assert!(moved < 0.015 && speed < 0.005, "{short} and {long} ms: {moved} m, {speed} m/s");
        }
    }
}

/// A running bond on y = 0.
fn wall(stage: &mut Stage, brick: Vec3, gap: f32, [courses, columns]: [usize; 2]) {
    let (whole, half) = (cuboid(brick), cuboid([0.5 * (brick.x - gap), brick.y, brick.z]));
    for course in 0..courses {
        let (count, y) = (columns - course % 2, brick.y * (course as f32 + 0.5));
        let at = |place: f32| [(brick.x + gap) * (place - 0.5 * (count - 1) as f32), y, 0.0];
        (0..count).for_each(|place| _ = stage.add(whole.clone().at(at(place as f32))));
        for end in [-0.75, count as f32 - 0.25].into_iter().filter(|_| course % 2 == 1) {
            stage.add(half.clone().at(at(end)));
        }
    }
}

#[test]
fn a_long_wall_does_not_shear_to_and_fro() {
    let mut stage = Stage::new();
    stage.add(ground(200.0).friction(0.35));
    wall(&mut stage, Vec3::new(1.9, 0.7, 1.65), 0.005, [18, 29]);
    stage.run_for(8.0);
    stage.watch(1.0, |stage| stage.dynamic_bodies().for_each(|brick| assert_near(stage.velocity(brick).x, 0.0, 5e-4)));
}

#[test]
fn a_tall_wall_is_not_set_swaying_as_it_settles_and_so_sleeps() {
    let mut stage = Stage::new();
    stage.add(ground(200.0));
    wall(&mut stage, Vec3::new(7.7, 2.4, 7.6), 0.0, [31, 7]);
    stage.enable_sleep();
    stage.run_for(6.0);
    assert!(!stage.dynamic_bodies().any(|brick| stage.is_awake(brick)));
}

#[test]
fn a_large_pyramid_of_tiny_parts_is_not_crushed_by_its_load() {
    let (mut stage, size, rows) = (Stage::new(), Vec3::new(0.04, 0.028, 0.04), 28);
    stage.add(plane().fixed());
    for row in 0..rows {
        for place in 0..rows - row {
            let x = 1.05 * size.x * (place as f32 + 0.5 * (row + 1 - rows) as f32);
            stage.add(cuboid(size).at([x, size.y * (row as f32 + 0.5), 0.0]));
        }
    }
    let load = stage.add(cuboid(size).at([0.0, size.y * (rows as f32 + 0.5), 0.0]).density(6e5));
    stage.run_for(1.0);
    assert_close(stage.displacement(load), Vec3::ZERO, 0.0034);
}

#[test]
fn a_loaded_lattice_of_hinged_bars_does_not_creep_and_sleeps() {
    for load in [20.0, 2000.0] {
        let (mut stage, width, height) = (Stage::new(), 1.6, 1.2);
        stage.enable_sleep();
        let mut ends = [WORLD; 2];
        for floor in [0.0, height, 2.0 * height] {
            let middle = Vec3::new(0.5 * width, floor + 0.5 * height, 0.0);
            let bar = |lean: f32| cuboid([2.0, 0.08, 0.04]).at(middle).turned(turn(Vec3::Z, lean)).mass(2.0).group(1);
            let bars = [1.0, -1.0].map(|sign| stage.add(bar(sign * libm::atan2f(height, width))));
            stage.hinge(bars[0], bars[1], middle, Vec3::Z);
            stage.hinge(ends[0], bars[0], [0.0, floor, 0.0], Vec3::Z);
            stage.hinge(ends[1], bars[1], [width, floor, 0.0], Vec3::Z);
            ends = [bars[1], bars[0]];
        }
        let top = Vec3::Y * (3.0 * height);
        let weight = stage.add(cuboid([0.3; 3]).at(top).mass(load).group(1));
        stage.hinge(ends[0], weight, top, Vec3::Z);
        stage.run_for(3.0);
        assert!(!stage.is_awake(weight), "under {load} kg");
    }
}
