//! The scenes of Silcowitz, Niebe and Erleben's paper on the Fischer-Newton method.

use super::{column, judge_stillness, pyramid};
use crate::prelude::*;

const JOLTS: &[f32] = &[0.0, 0.2];

pub const SCENES: &[Scene] = &[
    Scene::new("skidding_box", "One box slides and turns: a problem of seven rows.", skidding_box),
    Scene::new(
        "small_pyramid",
        "A pyramid of 15 boxes, with 100 contact points. The case is a jolt in m/s.",
        small_pyramid,
    )
    .cases(JOLTS, 0.0),
    Scene::new("heavy_box", "A box on one a hundredth of its mass. The case is a jolt in m/s.", heavy_box)
        .cases(JOLTS, 0.0),
    Scene::new("sparse_stack", "Five equal cubes in a column.", sparse_stack),
    Scene::new("dense_stack", "A square pyramid of 30 cubes, each on four others.", dense_stack),
    Scene::new("rocking_tray", "Heavy and light boxes slide about a rocking tray, with some 280 contact points.", tray)
        .warm_up(60),
];

fn begin(stage: &mut Stage) {
    stage.world.set_solver(SOLVER_FISCHER_NEWTON).unwrap();
    stage.add(ground(60.0));
    judge_stillness(stage);
}

/// Sets every box moving at random, which gives friction work to do.
fn jolt(stage: &mut Stage) {
    let mut random = Random::new(6);
    for body in stage.bodies.split_at(1).1.to_vec() {
        stage.set_velocity(body, random.vector(-1.0, 1.0) * stage.case, Vec3::ZERO);
    }
}

fn skidding_box(stage: &mut Stage) {
    begin(stage);
    stage.add(cube().at([0.0, 0.5, 0.0]).moving([2.0, -0.5, 1.0]).spinning([0, 1, 0]));
}

fn small_pyramid(stage: &mut Stage) {
    begin(stage);
    pyramid(stage, 5, &cube(), Vec3::splat(1.0), Quat::IDENTITY);
    jolt(stage);
}

fn heavy_box(stage: &mut Stage) {
    begin(stage);
    stage.add(cube().at([0.0, 0.5, 0.0]));
    let load = stage.add(cuboid([2, 2, 2]).at([0.1, 2.0, 0.05]).mass(100_000.0));
    stage.figure("sink_mm", move |stage| -1e3 * stage.displacement(load).y);
    jolt(stage);
}

fn sparse_stack(stage: &mut Stage) {
    begin(stage);
    column(stage, 5, 1.0);
}

fn dense_stack(stage: &mut Stage) {
    begin(stage);
    for level in 0..4 {
        let side = 4 - level;
        let place = |index: usize| 1.1 * (index as f32 - 0.5 * (side - 1) as f32);
        for index in 0..side * side {
            stage.add(cube().at([place(index % side), level as f32 + 0.5, place(index / side)]));
        }
    }
}

fn tray(stage: &mut Stage) {
    const SIDE: f32 = 7.5;
    stage.world.set_solver(SOLVER_FISCHER_NEWTON).unwrap();
    let tray = stage.add(cuboid([SIDE + 2.0, 1.0, SIDE + 2.0]).at([0.0, -0.5, 0.0]).kinematic().friction(0.1));
    for quarter in 0..4 {
        let turned = turn(Vec3::Y, 0.5 * PI * quarter as f32);
        let wall = cuboid([1.0, 3.0, SIDE + 2.0]).turned(turned).friction(0.1);
        stage.attach(tray, wall.at(turned.rotate(vec3(0.5 * SIDE + 0.5, 2.0, 0.0))));
    }
    stage.glass.push(tray);
    let mut random = Random::new(3);
    for index in 0..stage.sized(60, 8) {
        let place = vec3((index % 5) as f32 - 2.0, (index / 25) as f32 * 0.5 + 0.3, (index / 5 % 5) as f32 - 2.0) * 1.4;
        let part =
            cuboid([random.range(0.7, 1.0), 0.6, random.range(0.7, 1.0)]).turned(turn(Vec3::Y, random.range(0.0, PI)));
        stage.add(part.at(place).density(random.pick(&[100.0, 1000.0, 10_000.0])));
    }
    stage.script(move |stage| {
        let rocking = 0.5 * libm::cosf(1.5 * stage.time());
        stage.set_velocity(tray, Vec3::ZERO, Vec3::Z * rocking);
    });
}
