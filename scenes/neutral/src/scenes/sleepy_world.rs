//! A large world in which little moves.

use crate::prelude::*;

pub const SLEEPY_WORLD: Scene =
    Scene::new("sleepy_world", "100 balls roll over 100,000 tiles, past 10,000 sleeping cubes.", sleepy_world)
        .warm_up(120);

fn sleepy_world(scene: &mut Description) {
    scene.sleep = true;
    let (columns, rows, count) = scene.sized((400, 250, 100), (24, 10, 4));
    let tile = |column: usize, row: usize, y| vec3(2.0 * centred(column, columns), y, 2.0 * centred(row, rows));
    for n in 0..columns * rows {
        scene.add(Body::cuboid(vec3(2.0, 1.0, 2.0), tile(n % columns, n / columns, -0.5)).kind(Kind::Static));
    }
    let first_cube = scene.bodies.len();
    for n in 0..count * count {
        scene.add(Body::cube(tile(4 * (n % count), n / count, 0.5)));
    }
    let first_ball = scene.bodies.len();
    for n in 0..count {
        scene.add(Body::sphere(0.5, tile(2 * n, rows / 2 + n, 0.5)).moving(3.0 * Vec3::X, -6.0 * Vec3::Z));
    }
    scene.figure("cubes_at_rest", move |sim| (count * count) as f64 - sim.count_moving(first_cube..first_ball));
    scene.figure("ball_speed_m_s", move |sim| sim.mean_speed(first_ball..first_ball + count));
}
