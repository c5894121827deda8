//! Structures that only contacts hold up.

use super::Site;
use crate::prelude::*;

/// Every centre is well inside every face below it, so no spread of masses can tip the stack.
pub(super) fn stack(site: &mut Site) -> f32 {
    site.add_ground(0.6);
    let count = site.count(2, 16);
    let (unit, mut height, mut widest) = (site.scale / count as f32, 0.0, 0.0);
    for _ in 0..count {
        let size = vec3(site.random.range(0.7, 2.0), site.random.range(0.3, 1.5), site.random.range(0.7, 2.0)) * unit;
        let centre = Vec3 { y: height + 0.5 * size.y, ..site.random.vector(-0.08, 0.08) * unit };
        let (yaw, mass) = (turn(Vec3::Y, site.random.range(0.0, PI)), site.mass(0.0, 6.0));
        site.add(cuboid(size).at(centre).turned(yaw).mass(mass));
        (height, widest) = (height + size.y, larger(larger(size.x, size.z), widest));
    }
    larger(height, widest)
}

/// Storeys of loose legs under a slab, with loads on the top one. Every load is inside the ring of legs.
pub(super) fn platforms(site: &mut Site) -> f32 {
    site.add_ground(0.6);
    let (width, mut floor) = (site.scale, 0.0);
    for _ in 0..site.count(1, 3) {
        let (legs, height, start) = (site.count(3, 6), site.length(0.1, 0.3), site.random.range(0.0, PI));
        for leg in 0..legs {
            let direction = turn(Vec3::Y, start + 2.0 * PI * leg as f32 / legs as f32).rotate(Vec3::X);
            let centre = direction * (0.38 * width) + Vec3::Y * (floor + 0.5 * height);
            let (side, mass) = (site.length(0.06, 0.14), site.mass(0.0, 4.0));
            site.add(cuboid([side, height, side]).at(centre).mass(mass));
        }
        let (thickness, mass) = (site.length(0.02, 0.1), site.mass(2.0, 6.0));
        site.add(cuboid([width, thickness, width]).at(Vec3::Y * (floor + height + 0.5 * thickness)).mass(mass));
        floor += height + thickness;
    }
    for side in [-1.0, 1.0].into_iter().take(site.count(0, 2)) {
        let (edge, mass) = (site.length(0.05, 0.18), site.mass(0.0, 6.0));
        site.add(cuboid([edge; 3]).at(vec3(0.1 * side * width, floor + 0.5 * edge, 0.0)).mass(mass));
    }
    larger(width, floor)
}
