//! A joint, given in world coordinates with the bodies as they start.

use crate::Pose;
use glam::{Quat, Vec3};

#[derive(Clone, Copy)]
pub enum JointKind {
    Ball,
    /// Limits bound b's right-handed turn about the axis relative to a, zero at creation.
    Hinge {
        limits: Option<[f32; 2]>,
    },
    Fixed,
}

/// Joined bodies always share a non-zero group, so they never collide.
#[derive(Clone, Copy)]
pub struct Joint {
    pub kind: JointKind,
    pub a: usize,
    pub b: usize,
    pub anchor: Vec3,
    pub axis: Vec3,
}

impl Joint {
    /// The joint's frame in a body's coordinates, with `engine_axis` along the joint's axis.
    pub fn frame(&self, body: Pose, engine_axis: Vec3) -> Pose {
        let q = body.q.conjugate() * Quat::from_rotation_arc(engine_axis, self.axis);
        Pose { p: body.to_local(self.anchor), q: q.normalize() }
    }
}
