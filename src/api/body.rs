//! The description of a body.

use super::text::{c_text, rust_text};
use super::{Body, check};
use super::{MAX_INERTIA, MAX_MASS, MAX_OFFSET, MIN_INERTIA, MIN_MASS};
use crate::error::Result;
use crate::math::{Pose, Quat, Vec3};
use std::ffi::c_char;

/// A body that forces, contacts and joints move.
pub const BODY_DYNAMIC: u32 = 0;
/// A body that stays where it is put.
pub const BODY_STATIC: u32 = 1;
/// A body that moves at the velocity it is given, whatever is in its way.
pub const BODY_KINEMATIC: u32 = 2;

/// A bit of `locked_axes`: no motion along the world's x.
pub const LOCK_X: u32 = 1;
/// A bit of `locked_axes`: no motion along the world's y.
pub const LOCK_Y: u32 = 2;
/// A bit of `locked_axes`: no motion along the world's z.
pub const LOCK_Z: u32 = 4;
/// A bit of `locked_axes`: no rotation about the world's x.
pub const LOCK_ANGULAR_X: u32 = 8;
/// A bit of `locked_axes`: no rotation about the world's y.
pub const LOCK_ANGULAR_Y: u32 = 16;
/// A bit of `locked_axes`: no rotation about the world's z.
pub const LOCK_ANGULAR_Z: u32 = 32;

/// The default solver gives the body's island as much effort as its error needs.
pub const ACCURACY_AUTO: u32 = 0;
/// The body's island is solved directly, ahead of others, whenever the bounds on work allow.
pub const ACCURACY_ALWAYS: u32 = 1;
/// The body's island never gets more effort than the parameters say, whatever its other bodies ask for.
pub const ACCURACY_NEVER: u32 = 2;

/// The velocity of a body, in world axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// Of the centre of mass, in m/s.
    pub linear: Vec3,
    /// rad/s.
    pub angular: Vec3,
}

impl Velocity {
    pub(crate) fn checked(&self, name: &str) -> Result<Self> {
        check::vector(format_args!("{name}.linear"), self.linear)?;
        check::vector(format_args!("{name}.angular"), self.angular)?;
        Ok(*self)
    }
}

/// Everything about a body but its colliders and mass.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// A `DOLMEN_BODY_*` constant. Default dynamic.
    pub kind: u32,
    /// Of the body's origin, within 1e9 m of the world's.
    pub pose: Pose,
    /// The caller's own. Default 0.
    pub user_data: u64,
    /// Ignored for a static body.
    pub velocity: Velocity,
    /// The rate at which speed decays, in 1/s. Default 0.
    pub linear_damping: f32,
    /// The rate at which spin decays, in 1/s. Default 0.
    pub angular_damping: f32,
    /// Multiplies the world's gravity. Default 1.
    pub gravity_scale: f32,
    /// `DOLMEN_LOCK_*` bits, which bind a dynamic body. Default 0.
    pub locked_axes: u32,
    /// Whether the body is also swept against dynamic bodies of any mass, and sensors. Default 0.
    pub is_bullet: u32,
    /// Whether gyroscopic torque acts, so that a spinning body keeps its angular momentum. Default 1.
    pub is_gyroscopic: u32,
    /// A disabled body keeps its state, but does not move, collide, hold joints or show in queries. Default 1.
    pub is_enabled: u32,
    /// Whether the body may fall asleep. Default 1.
    pub allow_sleep: u32,
    /// A `DOLMEN_ACCURACY_*` constant, which only `DOLMEN_SOLVER_AUTO` heeds. Default auto.
    pub accuracy: u32,
    /// Must be 0.
    pub(crate) reserved: u32,
}

impl Default for BodyDef {
    fn default() -> Self {
        BodyDef {
            struct_size: size_of::<Self>() as u32,
            kind: BODY_DYNAMIC,
            pose: Pose::default(),
            user_data: 0,
            velocity: Velocity::default(),
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locked_axes: 0,
            is_bullet: 0,
            is_gyroscopic: 1,
            is_enabled: 1,
            allow_sleep: 1,
            accuracy: ACCURACY_AUTO,
            reserved: 0,
        }
    }
}

impl BodyDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        body_kind("def.kind", self.kind)?;
        let pose = check::pose("def.pose", &self.pose)?;
        self.velocity.checked("def.velocity")?;
        check::not_negative("def.linear_damping", self.linear_damping)?;
        check::not_negative("def.angular_damping", self.angular_damping)?;
        check::within("def.gravity_scale", self.gravity_scale, -1e6, 1e6)?;
        check::within("def.locked_axes", self.locked_axes, 0, 63)?;
        check::flag("def.is_bullet", self.is_bullet)?;
        check::flag("def.is_gyroscopic", self.is_gyroscopic)?;
        check::flag("def.is_enabled", self.is_enabled)?;
        check::flag("def.allow_sleep", self.allow_sleep)?;
        check::constant("def.accuracy", self.accuracy, 3, "DOLMEN_ACCURACY_")?;
        check::within("def.reserved", self.reserved, 0, 0)?;
        Ok(BodyDef { pose, ..*self })
    }
}

pub(crate) fn body_kind(name: &str, kind: u32) -> Result<u32> {
    check::constant(name, kind, BODY_KINEMATIC + 1, "DOLMEN_BODY_")
}

/// How a body's mass is spread, in the body's axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    /// kg, from 1e-12 to 1e18.
    pub mass: f32,
    /// The centre of mass, in metres.
    pub center: Vec3,
    /// The principal moments of inertia about the centre, in kg m², each from 1e-24 to 1e30.
    pub inertia: Vec3,
    /// Turns x, y and z onto the principal axes.
    pub inertia_rotation: Quat,
}

impl Mass {
    pub(crate) const RANGE: [f32; 2] = [MIN_MASS, MAX_MASS];
    pub(crate) const INERTIA_RANGE: [f32; 2] = [MIN_INERTIA, MAX_INERTIA];

    pub(crate) fn checked(&self) -> Result<Self> {
        check::within("mass.mass", self.mass, Self::RANGE[0], Self::RANGE[1])?;
        check::vector_within("mass.center", self.center, MAX_OFFSET)?;
        let [least, most] = Self::INERTIA_RANGE;
        for (axis, moment) in ['x', 'y', 'z'].into_iter().zip(self.inertia.to_array()) {
            check::within(format_args!("mass.inertia.{axis}"), moment, least, most)?;
        }
        Ok(Mass { inertia_rotation: check::rotation("mass.inertia_rotation", self.inertia_rotation)?, ..*self })
    }
}

/// A body that the last step moved.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MovedBody {
    pub body: Body,
    /// The body's own.
    pub user_data: u64,
    pub pose: Pose,
    /// 0 if the body has since fallen asleep.
    pub is_awake: u32,
    /// 1 if the step disabled the body, because its state turned non-finite or left the range of positions.
    pub has_failed: u32,
}

/// What a body is called in messages and in the testbed.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    /// UTF-8, ending in a zero byte.
    pub(crate) text: [c_char; 64],
}

impl Name {
    /// It keeps the whole characters that fit in 63 bytes, up to any zero byte.
    pub fn new(text: &str) -> Self {
        Name { text: c_text(text.split('\0').next().unwrap_or_default()) }
    }

    /// Empty for a body that has no name.
    pub fn as_str(&self) -> &str {
        rust_text(&self.text)
    }
}

impl Default for Name {
    fn default() -> Self {
        Name::new("")
    }
}
