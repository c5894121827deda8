//! Jointed figures on a mesh.

use crate::prelude::*;

pub const RAGDOLLS: Scene = Scene::new("ragdolls", "300 ragdolls fall on a mesh of 80,000 triangles.", ragdolls);

fn ragdolls(scene: &mut Description) {
    scene.add(terrain(scene));
    let (mut random, side) = (Random::new(3), scene.sized(10, 2));
    for n in 0..3 * side * side {
        let (column, row, layer) = (n % side, n / side % side, n / (side * side));
        let p = vec3(4.0 * centred(column, side), 2.0 + 2.2 * layer as f32, 4.0 * centred(row, side));
        let group = 1 + layer + 3 * (column % 2) + 6 * (row % 2);
        add_ragdoll(scene, Pose { p, q: random.rotation() }, group as u32);
    }
    let count = scene.bodies.len();
    scene.figure("limbs_under_terrain", move |sim| sim.count(1..count, |at| !is_above_terrain(at)));
    scene.worst_figure("worst_gap_mm", 10, |sim| 1e3 * sim.worst_gap());
    scene.figure("mean_speed_mm_s", move |sim| 1e3 * sim.mean_speed(1..count));
}
