//! Flat pyramids of cubes.

use crate::prelude::*;

pub const PYRAMID: Scene = Scene::new("pyramid", "One pyramid of 5,050 cubes.", pyramid).steps(200);
pub const MANY_PYRAMIDS: Scene = Scene::new("many_pyramids", "196 pyramids of 55 cubes.", many_pyramids).steps(200);

fn pyramids(scene: &mut Description, side: usize, base: usize) {
    scene.add(Body::ground(200.0));
    let place = |index: usize| 12.0 * centred(index, side);
    let tops: Vec<_> = (0..side * side).map(|n| add_pyramid(scene, base, place(n % side), place(n / side))).collect();
    scene.figure("top_moved_mm", move |sim| 1e3 * sim.worst_displacement(tops.iter().copied()));
}

fn pyramid(scene: &mut Description) {
    pyramids(scene, 1, scene.sized(100, 14));
}

fn many_pyramids(scene: &mut Description) {
    pyramids(scene, scene.sized(14, 2), scene.sized(10, 6));
}
