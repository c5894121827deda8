//! Heavy bodies on light ones, and tall stacks.

use crate::prelude::*;

const RATIOS: &[f32] = &[1e1, 1e2, 1e3, 1e4, 1e5, 1e6];

pub const SCENES: &[Scene] = &[
    Scene::new("heavy_on_light", "A heavy cube on a light one. The case is their mass ratio.", heavy_on_light)
        .steps(600)
        .cases(RATIOS, 1e4),
    Scene::new("capstone", "A heavy slab drops on three light uprights. The case is their mass ratio.", capstone)
        .steps(600)
        .cases(RATIOS, 1e4),
    Scene::new("tower", "A column of cubes, each up to a centimetre off centre. The case is their number.", tower)
        .steps(1200)
        .cases(&[10.0, 20.0, 30.0, 50.0, 100.0], 30.0),
];

/// The load should come to rest `fall` below where it starts.
fn judge_load(stage: &mut Stage, load: Body, fall: f64) {
    let sink = move |stage: &Stage| -1e3 * (stage.displacement(load).y + fall);
    let drift = move |stage: &Stage| 1e3 * horizontal(stage.displacement(load));
    let speed = move |stage: &Stage| 1e3 * stage.speed(load);
    stage.figure("sink_mm", sink);
    stage.figure("drift_mm", drift);
    stage.figure("speed_mm_s", speed);
    stage.figure("holds", move |stage| (sink(stage).abs() < 5.0 && drift(stage) < 5.0 && speed(stage) < 1.0).into());
}

pub(super) fn heavy_on_light(stage: &mut Stage) {
    stage.add(ground(40.0));
    stage.add(cube().at([0.0, 0.5, 0.0]));
    let load = stage.add(cube().at([0.0, 1.5, 0.0]).density(1000.0 * stage.case));
    judge_load(stage, load, 0.0);
}

pub(super) fn capstone(stage: &mut Stage) {
    stage.add(ground(40.0));
    for (x, z) in [(-1.5, -0.6), (-1.5, 0.6), (1.5, 0.0)] {
        stage.add(cuboid([0.4, 1.5, 0.4]).at(vec3(x, 0.75, z)));
    }
    let load = stage.add(cuboid([4.0, 0.5, 2.0]).at(Vec3::Y * 1.8).density(60.0 * stage.case));
    judge_load(stage, load, 0.05);
}

pub(super) fn tower(stage: &mut Stage) {
    let (mut random, mut top) = (Random::new(4), stage.add(ground(400.0)));
    for level in 0..stage.case as usize {
        top = stage.add(cube().at([random.range(-0.01, 0.01), level as f32 + 0.5, random.range(-0.01, 0.01)]));
    }
    let drift = move |stage: &Stage| 1e3 * horizontal(stage.displacement(top));
    stage.figure("drift_mm", drift);
    stage.worst_figure("worst_drift_mm", 1, drift);
    stage.figure("sink_mm", move |stage| -1e3 * stage.displacement(top).y);
    stage.figure("stands", move |stage| (drift(stage) < 50.0).into());
}
