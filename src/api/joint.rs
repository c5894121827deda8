//! The description of a joint.

use super::{Body, check};
use crate::error::Result;
use crate::math::Frame;

/// Holds the origins of the two frames together.
pub const JOINT_BALL: u32 = 0;
/// Holds the origins and the x axes together. It can have a limit and a motor on `DOLMEN_AXIS_ANGULAR_X`.
pub const JOINT_HINGE: u32 = 1;
/// Holds the two frames together.
pub const JOINT_FIXED: u32 = 2;

/// The second body's motion along the x of the first's frame.
pub const AXIS_X: u32 = 0;
/// The second body's motion along the y of the first's frame.
pub const AXIS_Y: u32 = 1;
/// The second body's motion along the z of the first's frame.
pub const AXIS_Z: u32 = 2;
/// The second body's right-handed turn about the x of the first's frame.
pub const AXIS_ANGULAR_X: u32 = 3;
/// The second body's right-handed turn about the y of the first's frame.
pub const AXIS_ANGULAR_Y: u32 = 4;
/// The second body's right-handed turn about the z of the first's frame.
pub const AXIS_ANGULAR_Z: u32 = 5;

/// Which bodies a joint holds, where and how.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// A `DOLMEN_JOINT_*` constant. Default ball.
    pub kind: u32,
    /// A null body is the world.
    pub body_a: Body,
    /// A null body is the world. It must differ from `body_a`.
    pub body_b: Body,
    /// Where the joint is in the first body.
    pub frame_a: Frame,
    /// Where the joint is in the second body.
    pub frame_b: Frame,
    /// The caller's own. Default 0.
    pub user_data: u64,
    /// Whether the two bodies collide with each other. Default 0.
    pub collide_connected: u32,
    /// Must be 0.
    pub(crate) reserved: u32,
}

impl Default for JointDef {
    fn default() -> Self {
        JointDef {
            struct_size: size_of::<Self>() as u32,
            kind: JOINT_BALL,
            body_a: Body::default(),
            body_b: Body::default(),
            frame_a: Frame::IDENTITY,
            frame_b: Frame::IDENTITY,
            user_data: 0,
            collide_connected: 0,
            reserved: 0,
        }
    }
}

impl JointDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::constant("def.kind", self.kind, 3, "DOLMEN_JOINT_")?;
        check::flag("def.collide_connected", self.collide_connected)?;
        check::within("def.reserved", self.reserved, 0, 0)?;
        let frame_a = check::frame("def.frame_a", &self.frame_a)?;
        Ok(JointDef { frame_a, frame_b: check::frame("def.frame_b", &self.frame_b)?, ..*self })
    }
}
