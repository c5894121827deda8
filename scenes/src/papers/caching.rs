//! Catto 2005, section 9. Table 1 is in game units: 200 of them are 0.7 m, and a step of 0.5 is 1/60 s.

use super::pick;
use crate::prelude::*;

const UNIT: f32 = 0.7 / 200.0;
const TIME_UNIT: f32 = 1.0 / 30.0;
const HEIGHT: f32 = 100.0 * UNIT;

pub const SCENES: &[Scene] = &[
    Scene::new(
        "cached_stack",
        "Boxes settle under ten sweeps and a contact cache. The case is their number.",
        |stage| {
            stack(stage, &vec![1.0; stage.case as usize], CACHE_FEATURE_OR_NEAREST);
        },
    )
    .steps(1800)
    .cases(&[3.0, 10.0], 10.0),
    Scene::new("uncached_stack", "The same boxes with no cache. The case is their number.", |stage| {
        stack(stage, &vec![1.0; stage.case as usize], CACHE_OFF);
    })
    .steps(1800)
    .cases(&[3.0, 10.0], 10.0),
    Scene::new("light_base", "A box on a lighter one. The case is the lower one's density, in percent.", |stage| {
        stack(stage, &[0.01 * stage.case, 1.0], CACHE_FEATURE_OR_NEAREST);
    })
    .steps(1800)
    .cases(&[10.0, 3.0, 1.0], 3.0),
];

/// Boxes with these shares of the table's density, from the ground up.
pub fn stack(stage: &mut Stage, densities: &[f32], cache: u32) {
    let params = [
        (PARAM_SUBSTEPS, 1.0),
        (PARAM_ITERATIONS, 10.0),
        // β is a rate of 0.1 for each unit of time, and a step is half a unit.
        (PARAM_BAUMGARTE, 0.05),
        (PARAM_FRICTION_MODEL, FRICTION_CONSTANT.into()),
        (PARAM_CACHE, cache.into()),
        // The paper takes its cached impulses whole.
        (PARAM_KEEP_BEST, 0.0),
    ];
    pick(stage, SOLVER_PGS, &params);
    stage.set_gravity(Vec3::Y * (-3.0 * UNIT / (TIME_UNIT * TIME_UNIT)));
    let mut top = stage.add(ground(40.0).friction(0.2));
    for (level, share) in densities.iter().enumerate() {
        let part = cuboid(vec3(200.0, 100.0, 200.0) * UNIT).density(share * 0.000_027_5 / (UNIT * UNIT * UNIT));
        let height = (level as f32 + 0.5) * HEIGHT + (level + 1) as f32 * 10.0 * UNIT;
        top = stage.add(part.friction(0.2).at(Vec3::Y * height).with_body(|body| body.is_gyroscopic = 0));
    }
    let rest = f64::from((densities.len() as f32 - 0.5) * HEIGHT);
    let (sink, drift) =
        (move |stage: &Stage| rest - stage.position(top).y, move |stage: &Stage| horizontal(stage.position(top)));
    stage.figure("sink_mm", move |stage| 1e3 * sink(stage));
    stage.figure("drift_mm", move |stage| 1e3 * drift(stage));
    stage.figure("speed_mm_s", move |stage| 1e3 * stage.speed(top));
    stage.figure("stands", move |stage| (sink(stage) < 0.5 * f64::from(HEIGHT)).into());
}
