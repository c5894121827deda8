//! Flat pyramids of cubes.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("pyramid", "One pyramid of 5,050 cubes.", pyramid).steps(200),
    Scene::new("many_pyramids", "196 pyramids of 55 cubes.", many_pyramids).steps(200),
];

/// Returns the top cube.
pub fn add_pyramid(stage: &mut Stage, base: usize, x: f32, z: f32) -> Body {
    let (cube, mut top) = (cube(), WORLD);
    for row in 0..base {
        let count = base - row;
        for index in 0..count {
            top = stage.add(cube.clone().at([x + index as f32 - (count - 1) as f32 / 2.0, row as f32 + 0.5, z]));
        }
    }
    top
}

fn pyramids(stage: &mut Stage, side: usize, base: usize) {
    stage.add(ground(200.0));
    let place = |index: usize| 12.0 * (index as f32 - (side - 1) as f32 / 2.0);
    let tops: Vec<_> = (0..side * side).map(|n| add_pyramid(stage, base, place(n % side), place(n / side))).collect();
    stage.figure("top_moved_mm", move |stage| 1e3 * worst(tops.iter().map(|&top| stage.displacement(top).length())));
}

fn pyramid(stage: &mut Stage) {
    pyramids(stage, 1, stage.sized(100, 14));
}

fn many_pyramids(stage: &mut Stage) {
    pyramids(stage, stage.sized(14, 2), stage.sized(10, 6));
}
