//! The questions that can be asked of a world's shapes, and their answers.

use super::{Body, Collider, MAX_OFFSET, check};
use crate::error::Result;
use crate::math::{Point, Vec3};

/// In place of the index of a triangle or child: the shape has none.
pub const NO_INDEX: u32 = 0xFFFF_FFFF;

/// A line from a point.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Point,
    /// Of unit length.
    pub direction: Vec3,
    /// Metres.
    pub length: f32,
}

impl Ray {
    #[inline]
    pub(crate) fn checked(&self) -> Result<Self> {
        Ok(Ray {
            origin: check::point("ray.origin", self.origin)?,
            direction: check::direction("ray.direction", self.direction)?,
            length: check::within("ray.length", self.length, 0.0, f32::MAX)?,
        })
    }
}

/// Where a query met a collider.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Null for a miss.
    pub body: Body,
    /// Metres: along a cast, or else between the surfaces, and then negative where they overlap.
    pub distance: f32,
    /// Of unit length, out of the surface, in world axes.
    pub normal: Vec3,
    pub collider: Collider,
    /// On the collider.
    pub position: Point,
    /// The triangle's index in its mesh, or `DOLMEN_NO_INDEX` for any other shape.
    pub triangle: u32,
    /// The child's index in its compound, or `DOLMEN_NO_INDEX` for any other shape.
    pub child: u32,
    /// The material of the triangle, cell or child, or else of the collider. It may be `DOLMEN_NO_MATERIAL`.
    pub material: u32,
    /// 1 if the query's shape overlaps the collider where it starts.
    pub is_overlapping: u32,
    /// The collider's own.
    pub user_data: u64,
}

/// Returns 0 to hide a collider from a query. `user_data` is the collider's own. A query calls it on its own thread, in no set
/// order and perhaps more than once for a collider. It may read worlds but not change them, and must not throw.
pub type QueryCallback =
    Option<unsafe extern "C" fn(context: u64, body: Body, collider: Collider, user_data: u64) -> u32>;

/// Which colliders a query sees.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(unpredictable_function_pointer_comparisons, reason = "only C sets the callback, and C compares no filters")]
pub struct QueryFilter {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Whether the query sees sensors. Default 1.
    pub sees_sensors: u32,
    /// The query sees colliders whose category shares a bit with this. Default all bits.
    pub mask: u64,
    /// The query does not see this body. Default null.
    pub ignored_body: Body,
    /// Unless this is null, the default, the query sees no other collider.
    pub only_collider: Collider,
    /// Nor does it see these `ignored_count` bodies. Default null.
    pub(crate) ignored_bodies: *const Body,
    /// Has the last word on each collider that the other fields let through. Default null, for none.
    pub(crate) callback: QueryCallback,
    /// Passed to `callback`. Default 0.
    pub(crate) context: u64,
    /// The length of `ignored_bodies`. Default 0.
    pub(crate) ignored_count: u32,
    /// Whether a list of hits has one for each triangle and child that is met, and not only one for each collider. Default 0.
    pub lists_every_piece: u32,
}

impl Default for QueryFilter {
    fn default() -> Self {
        QueryFilter {
            struct_size: size_of::<Self>() as u32,
            sees_sensors: 1,
            mask: u64::MAX,
            ignored_body: Body::default(),
            only_collider: Collider::default(),
            ignored_bodies: std::ptr::null(),
            callback: None,
            context: 0,
            ignored_count: 0,
            lists_every_piece: 0,
        }
    }
}

/// Says whether a query sees a collider, given its body, itself and its user data.
pub type Predicate<'a> = dyn Fn(Body, Collider, u64) -> bool + 'a;

/// A [`QueryFilter`] with what C gives it through pointers. Start from that filter's [`Filter::parts`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct CustomFilter<'a> {
    /// What the query sees before the other two have had their say.
    pub def: &'a QueryFilter,
    /// The query does not see these.
    pub ignored_bodies: &'a [Body],
    /// Has the last word on each collider. A query calls it in no set order, and perhaps more than once.
    pub predicate: Option<&'a Predicate<'a>>,
}

/// What a query takes for its filter: a [`QueryFilter`] or a [`CustomFilter`].
pub trait Filter {
    /// All that it asks for.
    fn parts(&self) -> CustomFilter<'_>;
}

impl Filter for QueryFilter {
    fn parts(&self) -> CustomFilter<'_> {
        CustomFilter { def: self, ignored_bodies: &[], predicate: None }
    }
}

impl Filter for CustomFilter<'_> {
    fn parts(&self) -> CustomFilter<'_> {
        *self
    }
}

/// A box along the world's axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub lower: Point,
    pub upper: Point,
}

impl Bounds {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::point("bounds.lower", self.lower)?;
        check::point("bounds.upper", self.upper)?;
        for (axis, name) in ['x', 'y', 'z'].into_iter().enumerate() {
            check::within(
                format_args!("bounds.upper.{name}"),
                self.upper[axis],
                self.lower[axis],
                super::MAX_COORDINATE,
            )?;
        }
        Ok(*self)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Bounds { lower: self.lower.at_most(other.lower), upper: self.upper.at_least(other.upper) }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.upper - other.lower).at_most(other.upper - self.lower).smallest() >= 0.0
    }
}

/// A move of a shape that slides along what it meets.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlideDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Metres, in world axes. Default 0.
    pub motion: Vec3,
    /// Of unit length, or 0, the default, to slide along every surface alike.
    pub up: Vec3,
    /// With an `up`, the shape keeps its level pace on a slope of up to this many radians, and does not slip down it. A
    /// steeper one is not climbed. From 0 to 1.5. Default π/4.
    pub max_slope: f32,
    /// The gap that the shape keeps from what it meets, in metres from 0.00001 to 1. Default 0.001.
    pub skin: f32,
}

impl Default for SlideDef {
    fn default() -> Self {
        SlideDef {
            struct_size: size_of::<Self>() as u32,
            motion: Vec3::ZERO,
            up: Vec3::ZERO,
            max_slope: std::f32::consts::FRAC_PI_4,
            skin: 1e-3,
        }
    }
}

impl SlideDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::vector_within("def.motion", self.motion, MAX_OFFSET)?;
        check::within("def.max_slope", self.max_slope, 0.0, 1.5)?;
        check::within("def.skin", self.skin, 1e-5, 1.0)?;
        Ok(SlideDef { up: check::direction_or_zero("def.up", self.up)?, ..*self })
    }
}

/// How a slide ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Of the shape's origin.
    pub position: Point,
    /// The motion that was asked for, less what the surfaces took from it, in metres. Over the time step, it is the velocity
    /// to go on with.
    pub motion: Vec3,
    /// Of unit length, out of the most level surface that is under the shape. Zero if there is none, or no `up`.
    pub ground_normal: Vec3,
    /// A `DOLMEN_FOOTING_*` constant.
    pub footing: u32,
    /// 1 if the shape could not get out of something that it overlapped.
    pub is_stuck: u32,
}
