//! A large world in which little moves.

use crate::prelude::*;

pub const SCENES: &[Scene] =
    &[Scene::new("sleepy_world", "100 balls roll over 100,000 tiles, past 10,000 sleeping cubes.", sleepy_world)
        .warm_up(120)];

fn sleepy_world(stage: &mut Stage) {
    stage.enable_sleep();
    let (columns, rows, count) = stage.sized((400, 250, 100), (24, 10, 4));
    let tile = |column: usize, row: usize, y: f32| {
        [(2 * column + 1) as f32 - columns as f32, y, (2 * row + 1) as f32 - rows as f32]
    };
    let (slab, cube, ball) = (cuboid([2, 1, 2]).fixed(), cube(), sphere(0.5).moving([3, 0, 0]).spinning([0, 0, -6]));
    for n in 0..columns * rows {
        stage.add(slab.clone().at(tile(n % columns, n / columns, -0.5)));
    }
    let cubes: Vec<_> =
        (0..count * count).map(|n| stage.add(cube.clone().at(tile(4 * (n % count), n / count, 0.5)))).collect();
    let balls: Vec<_> = (0..count).map(|n| stage.add(ball.clone().at(tile(2 * n, rows / 2 + n, 0.5)))).collect();
    stage.figure("cubes_at_rest", move |stage| cubes.iter().filter(|&&cube| stage.speed(cube) == 0.0).count() as f64);
    stage.figure("ball_speed_m_s", move |stage| stage.mean_speed(&balls));
}
