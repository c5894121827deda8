//! The experiments of the papers that the solvers come from. Each scene picks its paper's solver and settings.

pub mod caching;
pub mod modulus;
pub mod newton;
pub mod stabilization;
pub mod subspace;

use crate::prelude::*;

families! {
    caching,
    modulus,
    newton,
    stabilization,
    subspace,
}

/// A solver, and the parameters that differ from its defaults.
pub fn pick(stage: &mut Stage, solver: u32, params: &[(u32, f64)]) {
    stage.world.set_solver(solver).unwrap();
    params.iter().for_each(|&(param, value)| stage.world.set_param(param, value).unwrap());
}

/// Adds a pyramid of boxes that stand a tenth of their width apart, on a floor that `tilt` has turned.
fn pyramid(stage: &mut Stage, base: usize, part: &Part, size: Vec3, tilt: Quat) {
    for (row, index) in (0..base).flat_map(|row| (0..base - row).map(move |index| (row, index))) {
        let across = 1.1 * (index as f32 - 0.5 * (base - row - 1) as f32);
        stage.add(part.clone().at(tilt.rotate(vec3(across * size.x, (row as f32 + 0.5) * size.y, 0.0))).turned(tilt));
    }
}

/// Adds a column of cubes, each up to 2% off centre.
fn column(stage: &mut Stage, count: usize, side: f32) {
    let mut random = Random::new(1);
    for level in 0..count {
        let place = vec3(random.range(-0.02, 0.02), level as f32 + 0.5, random.range(-0.02, 0.02));
        stage.add(cuboid([side; 3]).at(place * side));
    }
}

/// Names the figure `moved_mm`: how far the farthest body is from where it started.
fn judge_stillness(stage: &mut Stage) {
    stage.figure("moved_mm", |stage| 1e3 * worst(stage.bodies.iter().map(|&body| stage.displacement(body).length())));
}
