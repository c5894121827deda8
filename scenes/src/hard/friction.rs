//! A block against Coulomb's law.

use crate::prelude::*;

const FRICTION: f32 = 0.5;

pub const SCENES: &[Scene] = &[
    Scene::new("incline", "A block on a slope just too gentle to slide down.", incline).steps(3600),
    Scene::new("steep_incline", "A block slides down a slope a little too steep to hold it.", steep_incline).steps(180),
    Scene::new("slide", "A block slides to a stop. The case is its heading in degrees.", slide)
        .steps(180)
        .cases(&[0.0, 22.5, 45.0], 22.5),
];

/// Adds the ground and a block on it, both tilted to fall towards x. Returns the block and the way downhill.
fn block_on_slope(stage: &mut Stage, slope: f32) -> (Body, Point) {
    let tilt = turn(Vec3::Z, -libm::atanf(slope));
    let mut add = |part: Part, y: f32| stage.add(part.at(tilt.rotate(Vec3::Y * y)).turned(tilt).friction(FRICTION));
    add(ground(40.0), -1.0);
    (add(cuboid([1.0, 0.5, 1.0]), 0.25), tilt.rotate(Vec3::X).to_f64())
}

fn incline(stage: &mut Stage) {
    let (block, downhill) = block_on_slope(stage, 0.475);
    stage.figure("creep_mm", move |stage| 1e3 * stage.displacement(block).dot(downhill));
}

fn steep_incline(stage: &mut Stage) {
    let (block, downhill) = block_on_slope(stage, 0.6);
    let (exact, mut early) = (GRAVITY * (-downhill.y - f64::from(FRICTION) * downhill.x), 0.0);
    stage.sampled_figure("acceleration_error_pct", 60, move |stage| {
        let speed = stage.velocity(block).dot(downhill);
        if stage.steps_taken == 60 {
            early = speed;
            return 0.0;
        }
        percent_error((speed - early) / f64::from((stage.steps_taken - 60) as f32 * stage.step_length), exact)
    });
}

fn slide(stage: &mut Stage) {
    let (block, _) = block_on_slope(stage, 0.0);
    let (sin, cos) = libm::sincosf(stage.case.to_radians());
    stage.set_velocity(block, vec3(cos, 0.0, sin) * 5.0, Vec3::ZERO);
    stage.figure("distance_error_pct", move |stage| {
        percent_error(horizontal(stage.displacement(block)), 25.0 / (2.0 * f64::from(FRICTION) * GRAVITY))
    });
    stage.figure("heading_error_deg", move |stage| {
        let moved = stage.displacement(block);
        libm::atan2(moved.z, moved.x).to_degrees() - f64::from(stage.case)
    });
}
