//! Jointed figures on a mesh.

use crate::prelude::*;

pub const SCENES: &[Scene] = &[Scene::new("ragdolls", "300 ragdolls fall on a mesh of 80,000 triangles.", ragdolls)];

fn height(x: f32, z: f32) -> f32 {
    0.5 * libm::sinf(0.6 * x) * libm::cosf(0.6 * z)
}

/// Adds eleven capsules, with the pelvis at `pose`, and returns the pelvis.
pub fn add_ragdoll(stage: &mut Stage, pose: Pose, group: u32) -> Body {
    let place = |[x, y]: [f32; 2]| pose.to_world(vec3(x, y, 0.0));
    let limb = |stage: &mut Stage, from: [f32; 2], to: [f32; 2], radius| {
        let along = vec3(to[0] - from[0], to[1] - from[1], 0.0);
        let rotation = (pose.rotation * Quat::from_arc(Vec3::Y, along.normalized())).normalized();
        let middle = place([0, 1].map(|axis| 0.5 * (from[axis] + to[axis])));
        stage.add(capsule(radius, 0.5 * along.length()).at(middle).turned(rotation).group(group))
    };
    let hinge = |stage: &mut Stage, a, b, anchor, axis, [lower, upper]: [f32; 2]| {
        let joint = stage.hinge(a, b, place(anchor), pose.rotation.rotate(axis));
        stage.limit_hinge(joint, lower, upper);
    };
    let pelvis = limb(stage, [-0.08, 0.0], [0.08, 0.0], 0.12);
    let chest = limb(stage, [0.0, 0.22], [0.0, 0.42], 0.14);
    let head = limb(stage, [0.0, 0.66], [0.0, 0.72], 0.1);
    hinge(stage, pelvis, chest, [0.0, 0.1], Vec3::X, [-0.5, 0.5]);
    hinge(stage, chest, head, [0.0, 0.56], Vec3::X, [-0.6, 0.6]);
    for side in [-1.0, 1.0] {
        let arm = limb(stage, [0.22 * side, 0.45], [0.44 * side, 0.45], 0.05);
        let forearm = limb(stage, [0.52 * side, 0.45], [0.76 * side, 0.45], 0.045);
        let thigh = limb(stage, [0.1 * side, -0.46], [0.1 * side, -0.16], 0.075);
        let shin = limb(stage, [0.1 * side, -0.9], [0.1 * side, -0.58], 0.06);
        stage.ball(chest, arm, place([0.18 * side, 0.45]));
        hinge(stage, arm, forearm, [0.48 * side, 0.45], Vec3::Y * -side, [-0.1, 2.2]);
        stage.ball(pelvis, thigh, place([0.1 * side, -0.09]));
        hinge(stage, thigh, shin, [0.1 * side, -0.52], Vec3::X, [-0.1, 2.2]);
    }
    pelvis
}

fn ragdolls(stage: &mut Stage) {
    stage.add(terrain(stage.sized(200, 40), 0.5, height));
    let (mut random, side) = (Random::new(3), stage.sized(10, 2));
    let place = |index: u32| 4.0 * (index as f32 - (side - 1) as f32 / 2.0);
    for n in 0..3 * side * side {
        let (column, row, layer) = (n % side, n / side % side, n / (side * side));
        let position = [place(column), 2.0 + 2.2 * layer as f32, place(row)].point();
        let group = 1 + layer + 3 * (column % 2) + 6 * (row % 2);
        add_ragdoll(stage, Pose { position, rotation: random.rotation() }, group);
    }
    stage.figure("limbs_under_terrain", |stage| {
        let limbs = stage.bodies[1..].iter().map(|&limb| stage.position(limb).to_f32());
        (limbs.len() - limbs.filter(|at| at.y > height(at.x, at.z) - 0.02).count()) as f64
    });
    stage.worst_figure("worst_gap_mm", 10, |stage| 1e3 * stage.worst_gap());
    stage.figure("mean_speed_mm_s", |stage| 1e3 * stage.mean_speed(&stage.bodies[1..]));
}
