//! Stacks, chains and the kinds of shape.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[
    Scene::new("stack", "Five cubes, one on another.", stack),
    Scene::new("chain", "Twelve capsules on ball joints swing down.", chain),
    Scene::new("shape_pairs", "A sphere, a box, a capsule and a hull each fall on each.", shape_pairs),
    Scene::new("mesh", "Mixed shapes gather in a bowl of triangles.", mesh),
    Scene::new("several_colliders", "Tables and dumbbells, each one body, tumble down.", several_colliders),
    Scene::new("filters", "The cube that shares the shelf's group falls through it.", filters),
    Scene::new("plough", "A kinematic wall ploughs into a sleeping block of cubes.", plough),
];

/// Adds cubes from the ground up, and returns them.
pub fn add_stack(stage: &mut Stage, count: usize, x: f32, z: f32) -> Vec<Body> {
    (0..count).map(|level| stage.add(cube().at([x, level as f32 + 0.5, z]))).collect()
}

fn stack(stage: &mut Stage) {
    stage.add(ground(40.0));
    let top = add_stack(stage, 5, 0.0, 0.0)[4];
    stage.figure("top_moved_mm", move |stage| 1e3 * stage.displacement(top).length());
}

fn plough(stage: &mut Stage) {
    stage.enable_sleep();
    stage.add(ground(100.0));
    for index in 0..216 {
        let [i, j, k] = [index % 6, index / 6 % 6, index / 36].map(f64::from);
        stage.add(cube().at([1.05 * i, 0.5 + j, 1.05 * k]));
    }
    stage.add(cuboid([1, 2, 8]).kinematic().at([-2.0, 1.0, 2.6]).moving([2, 0, 0]));
}

fn chain(stage: &mut Stage) {
    stage.add(ground(40.0));
    let mut last = WORLD;
    for index in 0..12 {
        let pin = vec3(0.5 * index as f32, 7.0, 0.0);
        let link = stage.add(capsule(0.08, 0.17).at(pin + Vec3::X * 0.25).turned(turn(Vec3::Z, PI / 2.0)));
        stage.ball(last, link, pin);
        last = link;
    }
    stage.worst_figure("worst_gap_mm", 1, |stage| 1e3 * stage.worst_gap());
}

fn shape_pairs(stage: &mut Stage) {
    stage.add(ground(40.0));
    let lying = turn(Vec3::X, PI / 2.0);
    let kinds = [sphere(0.5), cube(), capsule(0.4, 0.4).turned(lying), pebble(14, Vec3::splat(0.55))];
    for (row, lower) in kinds.iter().enumerate() {
        for (column, upper) in kinds.iter().enumerate() {
            let at = vec3(3.0 * column as f32 - 4.5, 0.6, 3.0 * row as f32 - 4.5);
            stage.add(lower.clone().at(at));
            stage.add(upper.clone().at(at + vec3(0.05, 2.0, 0.1)));
        }
    }
}

fn mesh(stage: &mut Stage) {
    stage.add(terrain(24, 0.6, |x, z| 0.05 * (x * x + z * z)));
    let mut random = Random::new(6);
    for n in 0..32 {
        let cell = vec3((n % 4) as f32 - 1.5, (n / 16) as f32 + 1.5, (n / 4 % 4) as f32 - 1.5);
        stage.add(random_shape(&mut random).at(cell * 2.0).turned(random.rotation()));
    }
}

fn several_colliders(stage: &mut Stage) {
    stage.add(ground(40.0));
    let mut random = Random::new(7);
    for level in 0..4 {
        let height = 2.0 + 2.5 * level as f32;
        let table = stage.add(cuboid([1.6, 0.1, 1.0]).at([-1.0, height, 0.0]).turned(random.rotation()));
        for (x, z) in [(-0.7, -0.4), (-0.7, 0.4), (0.7, -0.4), (0.7, 0.4)] {
            stage.attach(table, cuboid([0.1, 0.7, 0.1]).at([x, -0.4, z]));
        }
        let dumbbell = stage.add(capsule(0.06, 0.5).at([1.5, height, 0.0]).turned(random.rotation()));
        stage.attach(dumbbell, sphere(0.3).at([0.0, 0.6, 0.0]));
        stage.attach(dumbbell, sphere(0.2).at([0.0, -0.6, 0.0]));
    }
}

fn filters(stage: &mut Stage) {
    stage.add(ground(40.0));
    stage.add(cuboid([6.0, 0.2, 2.0]).at([0, 3, 0]).fixed().group(1));
    stage.add(cube().at([-1.5, 5.0, 0.0]).group(1));
    stage.add(cube().at([1.5, 5.0, 0.0]).group(2));
}
