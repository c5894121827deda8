//! A block against Coulomb's law.

use crate::prelude::*;

pub const INCLINE: Scene =
    Scene::new("incline", "A block on a slope just too gentle to slide down.", incline).steps(3600);
pub const STEEP_INCLINE: Scene =
    Scene::new("steep_incline", "A block slides down a slope a little too steep to hold it.", steep_incline).steps(180);
pub const SLIDE: Scene = Scene::new("slide", "A block slides to a stop. The case is its heading in degrees.", slide)
    .steps(180)
    .cases(&[0.0, 22.5, 45.0], 22.5);

const FRICTION: f32 = 0.5;
const BLOCK: usize = 1;

/// Adds the ground and a block on it, both tilted to fall towards x. Returns the way downhill.
fn block_on_slope(scene: &mut Description, slope: f32, velocity: Vec3) -> DVec3 {
    let tilt = Quat::from_rotation_z(-libm::atanf(slope));
    let block = Body::cuboid(vec3(1.0, 0.5, 1.0), 0.25 * Vec3::Y).moving(velocity, Vec3::ZERO);
    for mut body in [Body::ground(40.0), block] {
        body.pose = Pose { p: tilt * body.pose.p, q: tilt };
        scene.add(body.friction(FRICTION));
    }
    (tilt * Vec3::X).as_dvec3()
}

fn incline(scene: &mut Description) {
    let downhill = block_on_slope(scene, 0.475, Vec3::ZERO);
    scene.figure("creep_mm", move |sim| 1e3 * sim.displacement(BLOCK).dot(downhill));
}

fn steep_incline(scene: &mut Description) {
    let downhill = block_on_slope(scene, 0.6, Vec3::ZERO);
    let (exact, mut early) = (f64::from(G) * (-downhill.y - f64::from(FRICTION) * downhill.x), 0.0);
    scene.sampled_figure("acceleration_error_pct", 60, move |sim| {
        let speed = sim.velocity(BLOCK).linear.as_dvec3().dot(downhill);
        if sim.steps_taken() == 60 {
            early = speed;
            return 0.0;
        }
        percent_error((speed - early) / f64::from((sim.steps_taken() - 60) as f32 * DT), exact)
    });
}

fn slide(scene: &mut Description) {
    let (sin, cos) = sincosf(scene.case.to_radians());
    block_on_slope(scene, 0.0, 5.0 * vec3(cos, 0.0, sin));
    scene.figure("distance_error_pct", |sim| {
        percent_error(horizontal(sim.displacement(BLOCK)), 25.0 / (2.0 * f64::from(FRICTION * G)))
    });
    scene.figure("heading_error_deg", |sim| {
        let moved = sim.displacement(BLOCK);
        libm::atan2(moved.z, moved.x).to_degrees() - f64::from(sim.case())
    });
}
