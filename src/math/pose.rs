//! Positions with rotations.

use super::{Point, Quat, Vec3};

/// A position and rotation in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Metres.
    pub position: Point,
    pub rotation: Quat,
}

/// A position and rotation in a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Metres.
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// Where a point given in this pose's axes lies in the world.
    #[inline]
    pub fn to_world(&self, local: Vec3) -> Point {
        self.position + self.rotation.rotate(local).to_f64()
    }

    /// Where a point of the world lies in this pose's axes.
    #[inline]
    pub fn to_local(&self, world: Point) -> Vec3 {
        self.rotation.unrotate((world - self.position).to_f32())
    }

    /// The pose of a frame that this pose carries.
    #[inline]
    pub fn carry(&self, frame: &Frame) -> Pose {
        Pose { position: self.to_world(frame.position), rotation: self.rotation * frame.rotation }
    }

    /// Where another pose is in this one: the inverse of `carry`.
    pub fn frame_of(&self, other: &Pose) -> Frame {
        Frame {
            position: self.to_local(other.position),
            rotation: (self.rotation.inverse() * other.rotation).normalized(),
        }
    }
}

impl Frame {
    pub const IDENTITY: Self = Frame { position: Vec3::ZERO, rotation: Quat::IDENTITY };

    /// Where a point given in this frame lies in its parent.
    #[inline]
    pub fn to_parent(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(local)
    }

    /// Where a point of its parent lies in this frame.
    #[inline]
    pub fn to_local(&self, parent: Vec3) -> Vec3 {
        self.rotation.unrotate(parent - self.position)
    }
}
