//! Structures that joints hold up.

use super::Site;
use crate::prelude::*;

/// A chain that hangs straight down, or between two anchors as the funicular polygon of its own weights.
pub(super) fn hanging_load(site: &mut Site) -> f32 {
    let (count, kind) = (site.count(3, 30), site.random.pick(&[JOINT_BALL, JOINT_HINGE]));
    let mut masses: Vec<f32> = (0..count).map(|_| site.mass(0.0, 2.0)).collect();
    let is_slung = site.random.below(2) == 0;
    masses[if is_slung { count / 2 } else { count - 1 }] = site.mass(3.0, 6.0);

    // The pull at the first anchor, in kilograms. Each link lies along the mean of the pulls at its two ends.
    let total: f32 = masses.iter().sum();
    let mut pull = if is_slung { vec3(site.random.range(0.2, 2.0), -0.5, 0.0) * total } else { Vec3::Y * -total };
    let (mut end, mut last, mut size) = (Vec3::ZERO, WORLD, 0.0);
    for mass in masses {
        let next = end + (pull + Vec3::Y * (0.5 * mass)).normalized() * (site.scale / count as f32);
        let link = site.add_bar(end, next, mass);
        site.join(kind, last, link, end);
        (end, last, size) = (next, link, larger(next.length(), size));
        pull.y += mass;
    }
    if is_slung {
        site.join(kind, last, WORLD, end);
    }
    size
}

/// A cantilever of hinged triangles with a load at its tip. Out of its plane, its hinges are redundant.
pub(super) fn truss(site: &mut Site) -> f32 {
    let bays = site.count(1, 8);
    let bay = site.scale / bays as f32;
    let depth = bay * site.random.range(0.6, 1.2);
    // Nodes zigzag between the chords. The first two are on the wall, and each later one is held by two bars.
    let node = |index: usize| vec3(0.5 * bay * index as f32, depth * (index % 2) as f32, 0.0);
    let mut holders = vec![WORLD; 2];
    for index in 2..=2 * bays {
        let bars = [index - 2, index - 1].map(|from| {
            let mass = site.mass(0.0, 3.0);
            let bar = site.add_bar(node(from), node(index), mass);
            site.join(JOINT_HINGE, holders[from], bar, node(from));
            bar
        });
        site.join(JOINT_HINGE, bars[0], bars[1], node(index));
        holders.push(bars[0]);
    }
    let (tip, mass) = (node(2 * bays), site.mass(3.0, 6.0));
    let load = site.add(cuboid([0.4 * bay; 3]).at(tip - Vec3::Y * (0.3 * bay)).mass(mass).group(1));
    site.join(JOINT_BALL, holders[2 * bays], load, tip);
    site.scale
}

/// A crooked cantilever of welded bars.
pub(super) fn welded_beam(site: &mut Site) -> f32 {
    let (count, bend) = (site.count(2, 30), site.random.pick(&[0.0, 0.3, 1.0]));
    let (mut end, mut last, mut size) = (Vec3::ZERO, WORLD, 0.0);
    let mut direction = site.random.rotation().rotate(Vec3::X);
    for _ in 0..count {
        direction = (direction + site.random.vector(-0.5, 0.5) * bend).normalized();
        let (next, mass) = (end + direction * (site.scale / count as f32), site.mass(0.0, 6.0));
        let bar = site.add_bar(end, next, mass);
        site.join(JOINT_FIXED, last, bar, end);
        (end, last, size) = (next, bar, larger(next.length(), size));
    }
    size
}
