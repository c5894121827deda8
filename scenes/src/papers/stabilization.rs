//! Silcowitz, Niebe and Erleben's paper on normal and friction stabilization, with the settings of its table 1.

use super::{column, pick};
use crate::prelude::*;

const STEP: f32 = 0.1;
/// The paper gives no sizes. A body falls 10 cm in such a step, which twelve sweeps cannot hold on boxes of a metre.
const SIDE: f32 = 4.0;
/// When the drag has tipped the stack, when it starts to lower it, and when it lets go, in seconds.
pub const TIPPING: [f32; 3] = [6.0, 14.0, 20.0];

pub const SCENES: &[Scene] = &[
    Scene::new("tipped_stack", "A drag presses and tips a stack. Case 0 is Baumgarte, 1 normal stabilization.", tipped)
        .step_length(STEP)
        .steps(250)
        .cases(&[0.0, 1.0], 1.0),
    Scene::new("anchored_wall", "A wall under twelve sweeps. The case is the rate of its friction anchors.", wall)
        .step_length(STEP)
        .steps(600)
        .cases(&[0.0, 0.8], 0.8),
    Scene::new("anchored_stack", "A stack under twelve sweeps. The case is the rate of its friction anchors.", stack)
        .step_length(STEP)
        .steps(600)
        .cases(&[0.0, 0.8], 0.8),
];

fn begin(stage: &mut Stage, solver: u32, iterations: f64, param: u32) {
    // The paper mentions no contact cache.
    let shared = [
        (PARAM_CACHE, CACHE_OFF.into()),
        (PARAM_SUBSTEPS, 1.0),
        (PARAM_BAUMGARTE, 0.5),
        (PARAM_SLOP, 0.0),
        (PARAM_ENVELOPE, 0.0625),
    ];
    pick(stage, solver, &[&shared[..], &[(PARAM_ITERATIONS, iterations), (param, stage.case.into())]].concat());
    stage.configure(|def| def.max_push_out_speed = 2.0);
    stage.add(ground(200.0));
    let drift = |stage: &Stage| worst(stage.bodies.iter().map(|&body| horizontal(stage.displacement(body))));
    stage.figure("drift_mm", move |stage| 1e3 * drift(stage));
}

fn tipped(stage: &mut Stage) {
    const PIVOT: Vec3 = vec3(0.5 * SIDE, 0.0, 0.0);
    const GRIP: Vec3 = vec3(-0.4 * SIDE, 3.0 * SIDE, 0.0);
    begin(stage, SOLVER_NNCG, 75.0, PARAM_STABILIZATION);
    column(stage, 3, SIDE);
    let top = stage.bodies[3];
    let drag = stage.join(JOINT_DRAG, WORLD, top, GRIP, Vec3::X);
    stage.script(move |stage| {
        let ([tipped, lowering, released], time) = (TIPPING, stage.time());
        let share = (time / tipped).clamp(0.0, 1.0) - ((time - lowering) / (released - lowering)).clamp(0.0, 1.0);
        // The target lies 2.5 cm nearer the pivot than the grip can get, which presses the stack together.
        let target = PIVOT + turn(Vec3::Z, -0.2 * share).rotate(GRIP - PIVOT) * 0.998;
        let force = if time < released { (5.0 * GRAVITY * stage.mass(top)) as f32 } else { 0.0 };
        stage.world.set_joint_drag(drag, target.to_f64(), force).unwrap();
    });
    stage.figure("tilt_deg", |stage| {
        libm::asin(stage.pose(stage.bodies[1]).rotation.rotate(Vec3::Y).x.into()).to_degrees()
    });
}

fn wall(stage: &mut Stage) {
    begin(stage, SOLVER_PGS, 12.0, PARAM_ANCHOR_RATE);
    for row in 0..5 {
        let count = 8 - row;
        for index in 0..count {
            let x = 2.1 * (index as f32 - 0.5 * (count - 1) as f32);
            stage.add(cuboid(vec3(2.0, 1.0, 1.0) * SIDE).at(vec3(x, row as f32 + 0.5, 0.0) * SIDE));
        }
    }
}

fn stack(stage: &mut Stage) {
    begin(stage, SOLVER_PGS, 12.0, PARAM_ANCHOR_RATE);
    column(stage, 3, SIDE);
}
