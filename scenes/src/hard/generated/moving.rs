//! Heavy loads that slide or roll on light supports.

use super::Site;
use crate::prelude::*;

const CORNERS: [Vec3; 4] = [vec3(-1.0, 0.0, -1.0), vec3(-1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0)];

/// A load on four loose pads slides to a stop. The ground is slicker than the load, so the pads stay under it.
pub(super) fn skids(site: &mut Site) -> f32 {
    let (size, friction) = (site.scale, site.random.range(0.03, 0.3));
    // Two surfaces have the geometric mean of their coefficients.
    site.add_ground(friction * friction / 0.6);
    let braking = friction * GRAVITY as f32;
    let speed = smaller(site.length(0.2, 0.5), (2.0 * braking * size).sqrt());
    let velocity = turn(Vec3::Y, site.random.range(0.0, 2.0 * PI)).rotate(Vec3::X) * speed;
    let (pad, height) = (site.length(0.02, 0.06), site.length(0.1, 0.4));
    for corner in CORNERS {
        let (centre, mass) = (corner * (0.35 * size) + Vec3::Y * (0.5 * pad), site.mass(0.0, 2.0));
        site.add_braking(cuboid([0.2 * size, pad, 0.2 * size]).at(centre).mass(mass).moving(velocity), braking);
    }
    let (load, mass) = (cuboid([size, height, size]).at(Vec3::Y * (pad + 0.5 * height)), site.mass(2.0, 6.0));
    site.add_braking(load.mass(mass).moving(velocity), braking);
    size
}

/// A slab rides on loose balls or logs, at twice their speed. In ten seconds it is still over all of them.
pub(super) fn rollers(site: &mut Site) -> f32 {
    site.add_ground(0.6);
    let (size, radius, speed) = (site.scale, site.length(0.03, 0.1), site.length(0.005, 0.03));
    let log = capsule(radius, 0.25 * size).turned(turn(Vec3::X, 0.5 * PI));
    let rollers = match site.random.below(2) {
        0 => CORNERS.map(|corner| (sphere(radius), corner * 0.27)).to_vec(),
        _ => [-0.27, 0.0, 0.27].map(|x| (log.clone(), Vec3::X * x)).to_vec(),
    };
    for (roller, place) in rollers {
        let roller = roller.at(place * size + Vec3::Y * radius).mass(site.mass(0.0, 2.0));
        site.add(roller.moving(Vec3::X * (0.5 * speed)).spinning(Vec3::Z * (-0.5 * speed / radius)));
    }
    let (height, mass) = (site.length(0.05, 0.3), site.mass(2.0, 6.0));
    let slab = cuboid([size, height, 0.8 * size]).at(Vec3::Y * (2.0 * radius + 0.5 * height));
    site.add(slab.mass(mass).moving(Vec3::X * speed));
    size
}

/// A load rides on a cart whose four wheels turn on hinges.
pub(super) fn cart(site: &mut Site) -> f32 {
    site.add_ground(0.6);
    let (size, radius, speed) = (site.scale, site.length(0.08, 0.15), site.length(0.02, 0.2));
    let (velocity, mass) = (Vec3::X * speed, site.mass(0.0, 4.0));
    let bed = site.add(cuboid(vec3(1.0, 0.06, 0.5) * size).at(Vec3::Y * radius).mass(mass).moving(velocity));
    for corner in CORNERS {
        let (axle, mass) = (corner * (0.4 * size) + Vec3::Y * radius, site.mass(0.0, 2.0));
        let wheel = site.add(sphere(radius).at(axle).mass(mass).moving(velocity).spinning(Vec3::Z * (-speed / radius)));
        site.join(JOINT_HINGE, bed, wheel, axle);
    }
    let (edge, mass) = (site.length(0.2, 0.4), site.mass(3.0, 6.0));
    site.add(
        cuboid([edge; 3]).at(vec3(0.1 * size, radius + 0.03 * size + 0.5 * edge, 0.0)).mass(mass).moving(velocity),
    );
    size
}
