//! The description of a joint.

use super::{Body, check};
use crate::error::Result;
use crate::math::{Frame, Point, Vec3};

/// Holds the origins of the two frames together.
pub const JOINT_BALL: u32 = 0;
/// Leaves only `DOLMEN_AXIS_ANGULAR_X` free.
pub const JOINT_HINGE: u32 = 1;
/// Holds the two frames together.
pub const JOINT_FIXED: u32 = 2;
/// Leaves only `DOLMEN_AXIS_X` free.
pub const JOINT_SLIDER: u32 = 3;
/// Leaves `DOLMEN_AXIS_X` and `DOLMEN_AXIS_ANGULAR_X` free.
pub const JOINT_CYLINDRICAL: u32 = 4;
/// Starts as a rod: `DOLMEN_AXIS_DISTANCE` is limited to what it is now. With a lower limit of 0 it is a rope,
/// and with a drive in place of the limit a spring.
pub const JOINT_DISTANCE: u32 = 5;
/// A ball joint that starts with its twist and its cone limited to 45 degrees each way.
pub const JOINT_SWING_TWIST: u32 = 6;
/// Locks the axes in `locked_axes`, and leaves the others free.
pub const JOINT_SIX_AXIS: u32 = 7;
/// Turns the bodies in opposite senses, each about its frame's x: the first `ratio` times as fast as the second.
/// It holds nothing else, so each body needs a hinge too.
pub const JOINT_GEAR: u32 = 8;
/// Slides the second body along its frame's x by `ratio` metres for each radian that the first turns about its
/// own. It holds nothing else.
pub const JOINT_RACK_AND_PINION: u32 = 9;
/// A rope from the first frame to `anchor_a`, and from `anchor_b` to the second frame. The first length plus
/// `ratio` times the second is `DOLMEN_AXIS_DISTANCE`, which starts limited to at most what it is now.
pub const JOINT_PULLEY: u32 = 10;
/// The first body is the chassis. The wheel spins about x, and steers about and travels along y. It starts with
/// a position drive on `DOLMEN_AXIS_ANGULAR_Y`, and a spring on `DOLMEN_AXIS_Y` for a quarter of the chassis.
/// A drive on `DOLMEN_AXIS_ANGULAR_X` is the engine, and friction there is the brake.
pub const JOINT_WHEEL: u32 = 11;
/// Pulls the second frame's origin toward a target in the world, as a mouse does; `body_a` must be null. The
/// drive of `DOLMEN_AXIS_X` acts in every direction. It starts as a critically damped spring of 5 Hz with the force
/// to give the body 1,000 m/s², and with the target where the point is. Given a target rotation, it holds that too.
pub const JOINT_DRAG: u32 = 12;
/// Keeps the second frame's origin on a path that is fixed in the first frame; see `dolmen_joint_set_path`. The axes are those
/// of the path where the origin is: `DOLMEN_AXIS_X` is the distance along it, and y is its up. Rotation starts free, and limits
/// of 0 on the angular axes have the body turn with the path.
pub const JOINT_PATH: u32 = 13;

/// Which bodies a joint holds, where and how. Its limits and drives are set axis by axis.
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
    /// In the world: where a pulley's rope leaves for the first body. Once a drag joint is made, its target.
    pub anchor_a: Point,
    /// In the world: where a pulley's rope leaves for the second body.
    pub anchor_b: Point,
    /// Of a gear, a rack and pinion, or a pulley. Default 1.
    pub ratio: f32,
    /// The joint breaks when its force over a step is above this, in N. Default 0, for never.
    pub break_force: f32,
    /// The same for its torque, in N m.
    pub break_torque: f32,
    /// For a six-axis joint: `DOLMEN_LOCK_*` bits, here in the axes of the first frame. Default 0. Other kinds ignore
    /// it, and read back their own locks.
    pub locked_axes: u32,
    /// `DOLMEN_LOCK_X`, `_Y` and `_Z` bits for the axes that `DOLMEN_AXIS_DISTANCE` leaves out, so that its limit
    /// can be a circle as well as a sphere. Default 0.
    pub distance_ignores: u32,
    /// Limits on both swing axes, each with 0 inside it, make one elliptical cone, unless this is 1. Default 0.
    pub has_square_swing: u32,
    /// Whether the two bodies collide with each other. Default 0.
    pub collide_connected: u32,
    /// A disabled joint does nothing. One that breaks is disabled, and can be enabled again. Default 1.
    pub is_enabled: u32,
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
            anchor_a: Point::default(),
            anchor_b: Point::default(),
            ratio: 1.0,
            break_force: 0.0,
            break_torque: 0.0,
            locked_axes: 0,
            distance_ignores: 0,
            has_square_swing: 0,
            collide_connected: 0,
            is_enabled: 1,
        }
    }
}

impl JointDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::constant("def.kind", self.kind, JOINT_PATH + 1, "DOLMEN_JOINT_")?;
        check::point("def.anchor_a", self.anchor_a)?;
        check::point("def.anchor_b", self.anchor_b)?;
        check::within("def.ratio", self.ratio, if self.kind == JOINT_PULLEY { 1e-6 } else { -1e6 }, 1e6)?;
        check::not_negative("def.break_force", self.break_force)?;
        check::not_negative("def.break_torque", self.break_torque)?;
        check::within("def.locked_axes", self.locked_axes, 0, 63)?;
        check::within("def.distance_ignores", self.distance_ignores, 0, 6)?;
        check::flag("def.has_square_swing", self.has_square_swing)?;
        check::flag("def.collide_connected", self.collide_connected)?;
        check::flag("def.is_enabled", self.is_enabled)?;
        let frame_a = check::frame("def.frame_a", &self.frame_a)?;
        Ok(JointDef { frame_a, frame_b: check::frame("def.frame_b", &self.frame_b)?, ..*self })
    }
}

/// What a joint applied to its second body, as a mean over the last step that simulated it, in world axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reaction {
    /// N.
    pub force: Vec3,
    /// N m, about the origin of the second frame.
    pub torque: Vec3,
}

/// A point that a path goes through, in the first frame of its joint.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathPoint {
    /// Metres.
    pub position: Vec3,
    /// The path's y here is as near to this unit vector as it can be. At 0, the path rolls evenly between the points that
    /// have one.
    pub up: Vec3,
}
