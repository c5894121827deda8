//! Overlaps between boxes and balls, found from their poses alone.

use crate::prelude::*;

/// A box, or a ball.
#[derive(Clone, Copy)]
pub(super) struct Solid {
    body: Body,
    half: Vec3,
    is_ball: bool,
}

impl Solid {
    pub fn cuboid(body: Body, size: impl Xyz) -> Self {
        Solid { body, half: size.vector() * 0.5, is_ball: false }
    }

    pub fn ball(body: Body, radius: f32) -> Self {
        Solid { body, half: Vec3::splat(radius), is_ball: true }
    }
}

/// The deepest overlap between any two, in metres. At most one may be a ball.
pub(super) fn deepest(stage: &Stage, solids: &[Solid]) -> f64 {
    let placed: Vec<(Solid, Pose)> = solids.iter().map(|&solid| (solid, stage.pose(solid.body))).collect();
    let pairs = placed.iter().enumerate().flat_map(|(index, a)| placed[..index].iter().map(move |b| (a, b)));
    worst(pairs.map(|(a, b)| if b.0.is_ball { overlap(b, a) } else { overlap(a, b) }.into()))
}

/// The second is a box. Two boxes overlap by the least of their overlaps along the fifteen separating axes.
fn overlap((a, pose_a): &(Solid, Pose), (b, pose_b): &(Solid, Pose)) -> f32 {
    let apart = pose_b.to_local(pose_a.position);
    if apart.length() > a.half.length() + b.half.length() {
        return 0.0;
    }
    let axes = [Vec3::X, Vec3::Y, Vec3::Z];
    if a.is_ball {
        let outside = axes.map(|axis| larger(apart.dot(axis).abs() - b.half.dot(axis), 0.0));
        return a.half.x - Vec3::from(outside).length();
    }
    let turned = axes.map(|axis| (pose_b.rotation.inverse() * pose_a.rotation).rotate(axis));
    let reach = |half: Vec3, axes: [Vec3; 3], along: Vec3| -> f32 {
        (0..3).map(|axis| half[axis] * axes[axis].dot(along).abs()).sum()
    };
    let edges = axes.into_iter().flat_map(|axis| turned.map(|other| axis.cross(other)));
    let directions = axes.into_iter().chain(turned).chain(edges.filter(|edge| edge.length() > 1e-3));
    let depth = |along: Vec3| reach(a.half, turned, along) + reach(b.half, axes, along) - apart.dot(along).abs();
    directions.map(|along| depth(along.normalized())).fold(f32::INFINITY, smaller)
}
