//! Heavy bodies on light ones, and tall stacks.

use crate::prelude::*;

pub const HEAVY_ON_LIGHT: Scene =
    Scene::new("heavy_on_light", "A heavy cube on a light one. The case is their mass ratio.", heavy_on_light)
        .steps(600)
        .cases(RATIOS, 1e4);
pub const CAPSTONE: Scene =
    Scene::new("capstone", "A heavy slab drops on three light uprights. The case is their mass ratio.", capstone)
        .steps(600)
        .cases(RATIOS, 1e4);
pub const TOWER: Scene =
    Scene::new("tower", "A column of cubes, each up to a centimetre off centre. The case is their number.", tower)
        .steps(1200)
        .cases(&[10.0, 20.0, 30.0, 50.0, 100.0], 30.0);

const RATIOS: &[f32] = &[1e1, 1e2, 1e3, 1e4, 1e5, 1e6];

/// The load should come to rest `fall` below where it starts.
fn judge_load(scene: &mut Description, load: usize, fall: f64) {
    let sink = move |sim: &dyn Simulation| -1e3 * (sim.displacement(load).y + fall);
    let drift = move |sim: &dyn Simulation| 1e3 * horizontal(sim.displacement(load));
    let speed = move |sim: &dyn Simulation| 1e3 * sim.speed(load);
    scene.figure("sink_mm", sink);
    scene.figure("drift_mm", drift);
    scene.figure("speed_mm_s", speed);
    scene.verdict("holds", move |sim| sink(sim).abs() < 5.0 && drift(sim) < 5.0 && speed(sim) < 1.0);
}

fn heavy_on_light(scene: &mut Description) {
    scene.add(Body::ground(40.0));
    scene.add(Body::cube(0.5 * Vec3::Y));
    let load = scene.add(Body::cube(1.5 * Vec3::Y).density(1000.0 * scene.case));
    judge_load(scene, load, 0.0);
}

fn capstone(scene: &mut Description) {
    scene.add(Body::ground(40.0));
    for (x, z) in [(-1.5, -0.6), (-1.5, 0.6), (1.5, 0.0)] {
        scene.add(Body::cuboid(vec3(0.4, 1.5, 0.4), vec3(x, 0.75, z)));
    }
    let load = scene.add(Body::cuboid(vec3(4.0, 0.5, 2.0), 1.8 * Vec3::Y).density(60.0 * scene.case));
    judge_load(scene, load, 0.05);
}

fn tower(scene: &mut Description) {
    let (mut random, mut top) = (Random::new(4), scene.add(Body::ground(400.0)));
    for level in 0..scene.case as usize {
        top = scene.add(Body::cube(vec3(random.range(-0.01, 0.01), level as f32 + 0.5, random.range(-0.01, 0.01))));
    }
    let drift = move |sim: &dyn Simulation| 1e3 * horizontal(sim.displacement(top));
    scene.figure("drift_mm", drift);
    scene.worst_figure("worst_drift_mm", 1, drift);
    scene.figure("sink_mm", move |sim| -1e3 * sim.displacement(top).y);
    scene.verdict("stands", move |sim| drift(sim) < 50.0);
}
