//! The limit, drive and friction of one axis of a joint.

use super::{MAX_MAGNITUDE, check};
use crate::error::Result;

/// The second frame's motion along the x of the first.
pub const AXIS_X: u32 = 0;
/// The second frame's motion along the y of the first.
pub const AXIS_Y: u32 = 1;
/// The second frame's motion along the z of the first.
pub const AXIS_Z: u32 = 2;
/// The twist: the second frame's right-handed turn about its x. It counts whole turns.
pub const AXIS_ANGULAR_X: u32 = 3;
/// The swing that takes the first frame's x to the second's: its part about the first frame's y. It is under half a
/// turn, unless the other two angular axes are locked, and then it counts whole turns.
pub const AXIS_ANGULAR_Y: u32 = 4;
/// That swing's part about the first frame's z.
pub const AXIS_ANGULAR_Z: u32 = 5;
/// The distance between the frames' origins. For a pulley it is the length of the rope, and for a gear or a rack
/// how far the teeth have slipped.
pub const AXIS_DISTANCE: u32 = 6;

pub(crate) const AXES: usize = 7;

/// Nothing drives the axis.
pub const DRIVE_OFF: u32 = 0;
/// A motor holds `target_speed`.
pub const DRIVE_SPEED: u32 = 1;
/// A servo goes to `target_position` and holds it rigidly. It is no faster than `target_speed`, unless that is 0.
pub const DRIVE_POSITION: u32 = 2;
/// A spring pulls toward `target_position`, and its damper toward `target_speed`.
pub const DRIVE_SPRING: u32 = 3;

/// A spring is given as a frequency in Hz and a damping ratio, for the mass that the joint's two bodies have
/// along the axis.
pub const SPRING_FREQUENCY: u32 = 0;
/// A spring is given in N/m and N s/m, or in N m/rad and N m s/rad.
pub const SPRING_STIFFNESS: u32 = 1;

/// The farthest position, and the greatest speed, that an axis can be asked for.
pub(crate) const FARTHEST: f32 = 1e6;

/// What acts on one axis of a joint. Units are m and N for a linear axis, and rad and N m for an angular one.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Whether `lower` and `upper` bound the position. Default 0.
    pub has_limit: u32,
    /// From -1e6 to `upper`. Default 0.
    pub lower: f32,
    /// At most 1e6. Default 0.
    pub upper: f32,
    /// The spring that acts past the limit, in `spring_units`. With this and its damping at 0, the default, the
    /// limit is hard.
    pub limit_stiffness: f32,
    /// The damper that acts past the limit, in `spring_units`. Default 0.
    pub limit_damping: f32,
    /// The share of its speed that the axis keeps on hitting a hard limit, from 0 to 1. Default 0.
    pub limit_restitution: f32,
    /// A `DOLMEN_DRIVE_*` constant. Default off.
    pub drive: u32,
    /// Default 0.
    pub target_position: f32,
    /// Default 0.
    pub target_speed: f32,
    /// The most that the drive applies. Default 1e18.
    pub max_force: f32,
    /// Of a spring drive, in `spring_units`. Default 0.
    pub stiffness: f32,
    /// Of a spring drive, in `spring_units`. Default 0.
    pub damping: f32,
    /// A `DOLMEN_SPRING_*` constant. Default frequency.
    pub spring_units: u32,
    /// The force that it takes to move the axis at all. Default 0.
    pub friction: f32,
}

impl Default for AxisDef {
    fn default() -> Self {
        AxisDef {
            struct_size: size_of::<Self>() as u32,
            has_limit: 0,
            lower: 0.0,
            upper: 0.0,
            limit_stiffness: 0.0,
            limit_damping: 0.0,
            limit_restitution: 0.0,
            drive: DRIVE_OFF,
            target_position: 0.0,
            target_speed: 0.0,
            max_force: MAX_MAGNITUDE,
            stiffness: 0.0,
            damping: 0.0,
            spring_units: SPRING_FREQUENCY,
            friction: 0.0,
        }
    }
}

impl AxisDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::flag("def.has_limit", self.has_limit)?;
        check::within("def.lower", self.lower, -FARTHEST, FARTHEST)?;
        check::within("def.upper", self.upper, self.lower, FARTHEST)?;
        check::within("def.limit_restitution", self.limit_restitution, 0.0, 1.0)?;
        check::constant("def.drive", self.drive, DRIVE_SPRING + 1, "DOLMEN_DRIVE_")?;
        check::within("def.target_position", self.target_position, -FARTHEST, FARTHEST)?;
        check::within("def.target_speed", self.target_speed, -FARTHEST, FARTHEST)?;
        check::not_negative("def.max_force", self.max_force)?;
        check::not_negative("def.friction", self.friction)?;
        let most = match check::constant("def.spring_units", self.spring_units, 2, "DOLMEN_SPRING_")? {
            SPRING_FREQUENCY => 1e5,
            _ => MAX_MAGNITUDE,
        };
        check::within("def.limit_stiffness", self.limit_stiffness, 0.0, most)?;
        check::within("def.limit_damping", self.limit_damping, 0.0, most)?;
        check::within("def.stiffness", self.stiffness, 0.0, most)?;
        check::within("def.damping", self.damping, 0.0, most)?;
        Ok(AxisDef { struct_size: size_of::<Self>() as u32, ..*self })
    }

    pub(crate) fn limited(lower: f32, upper: f32) -> Self {
        AxisDef { has_limit: 1, lower, upper, ..Self::default() }
    }
}

pub(crate) fn axis_number(axis: u32) -> Result<usize> {
    Ok(check::constant("axis", axis, AXES as u32, "DOLMEN_AXIS_")? as usize)
}

pub(crate) fn check_limit(lower: f32, upper: f32) -> Result<()> {
    check::within("lower", lower, -FARTHEST, FARTHEST)?;
    check::within("upper", upper, lower, FARTHEST).map(drop)
}

pub(crate) fn check_motor(speed: f32, max_force: f32) -> Result<()> {
    check::within("speed", speed, -FARTHEST, FARTHEST)?;
    check::not_negative("max_force", max_force).map(drop)
}
