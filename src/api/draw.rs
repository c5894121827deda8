//! What debug drawing is asked for, and what it gives back.

use super::MAX_OFFSET;
use super::{Body, Collider, check};
use crate::error::{Cause, Error, Result};
use crate::math::{Frame, Point, Vec3};

/// A bit of `DolmenDrawDef.flags`: the outlines of shapes.
pub const DRAW_SHAPES: u32 = 1;
/// A bit of `DolmenDrawDef.flags`: each collider's bounding box.
pub const DRAW_BOUNDS: u32 = 2;
/// A bit of `DolmenDrawDef.flags`: each dynamic body's principal axes, from its centre of mass.
pub const DRAW_CENTERS: u32 = 4;
/// A bit of `DolmenDrawDef.flags`: a cross at each contact point, red if it pushes and blue if not, with a yellow line
/// for its impulse in the last step, friction included.
pub const DRAW_CONTACTS: u32 = 8;
/// A bit of `DolmenDrawDef.flags`: each joint's two frames, the gap between them and its limits, and the wheels of
/// vehicles.
pub const DRAW_JOINTS: u32 = 16;
/// A bit of `DolmenDrawDef.flags`: each island gives its shapes a colour of their own, and has a box around it in the
/// colour of its state.
pub const DRAW_ISLANDS: u32 = 32;

/// The state of a static body, which is drawn grey.
pub const DRAW_STATE_STATIC: u32 = 0;
/// The state of a kinematic body, which is drawn green.
pub const DRAW_STATE_KINEMATIC: u32 = 1;
/// The state of a sleeping dynamic body, which is drawn blue.
pub const DRAW_STATE_ASLEEP: u32 = 2;
/// The state of an awake dynamic body, which is drawn orange.
pub const DRAW_STATE_AWAKE: u32 = 3;
/// The state of an awake dynamic body whose island was given more effort in the last step, which is drawn purple.
pub const DRAW_STATE_ACCURATE: u32 = 4;

/// What to draw, and where.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// `DOLMEN_DRAW_*` bits. Default shapes and joints.
    pub flags: u32,
    /// All positions are given relative to this point, in metres. Near the camera, it keeps them precise. Default 0.
    pub origin: Point,
    /// Only what reaches into the box between this and `region_upper` is drawn. In metres from `origin`. By default
    /// the box holds the whole world.
    pub region_lower: Vec3,
    /// In metres from `origin`.
    pub region_upper: Vec3,
    /// The length of a drawn axis, in metres. Other marks are in proportion. Default 0.25.
    pub mark_size: f32,
    /// Metres of line for an impulse of 1 N s. Default 0.005.
    pub impulse_scale: f32,
}

impl Default for DrawDef {
    fn default() -> Self {
        DrawDef {
            struct_size: size_of::<Self>() as u32,
            flags: DRAW_SHAPES | DRAW_JOINTS,
            origin: Point::default(),
            region_lower: Vec3::splat(-1e12),
            region_upper: Vec3::splat(1e12),
            mark_size: 0.25,
            impulse_scale: 0.005,
        }
    }
}

impl DrawDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::constant("def.flags", self.flags, 2 * DRAW_ISLANDS, "sum of DOLMEN_DRAW_")?;
        check::point("def.origin", self.origin)?;
        let lower = check::vector("def.region_lower", self.region_lower)?.to_array();
        let upper = check::vector("def.region_upper", self.region_upper)?.to_array();
        if (0..3).any(|axis| upper[axis] < lower[axis]) {
            let message = format_args!("def.region_upper is {upper:?}; expected at least def.region_lower, {lower:?}");
            return Err(Error::new(Cause::OutOfRange, message));
        }
        check::within("def.mark_size", self.mark_size, 0.0, MAX_OFFSET)?;
        check::within("def.impulse_scale", self.impulse_scale, 0.0, 1e12)?;
        Ok(*self)
    }
}

/// A line to draw. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawLine {
    /// Metres.
    pub start: Vec3,
    /// Metres.
    pub end: Vec3,
    /// Red, green and blue, as 0xRRGGBB.
    pub color: u32,
}

/// A triangle to draw. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawTriangle {
    /// In metres, counter-clockwise from outside.
    pub corners: [Vec3; 3],
    /// The surface's outward unit normal at each corner.
    pub normals: [Vec3; 3],
    /// Bit i is set if the side from corner i to the next is part of the shape's outline.
    pub outline: u32,
    /// Red, green and blue, as 0xRRGGBB.
    pub color: u32,
}

/// Where to draw a collider's shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawInstance {
    /// The collider that is drawn.
    pub collider: Collider,
    /// The body that it is on.
    pub body: Body,
    /// A hash of the shape, its scale included. Colliders with one key have the same triangles, in any world.
    pub geometry_key: u64,
    /// Takes the shape's triangles to their place, relative to the def's origin.
    pub frame: Frame,
    /// The least corner of its bounding box, in metres from the def's origin.
    pub lower: Vec3,
    /// The greatest corner, in metres.
    pub upper: Vec3,
    /// Red, green and blue, as 0xRRGGBB.
    pub color: u32,
    /// A `DOLMEN_DRAW_STATE_*` constant.
    pub state: u32,
    /// With `DOLMEN_DRAW_ISLANDS`, a number that only the dynamic bodies of one island share. Otherwise 0.
    pub island: u32,
}
