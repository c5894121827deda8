//! Contacts, distances and ray casts between shapes. Nothing here knows of bodies.
//!
//! A pair is worked out in `f64`, in the frame of one of its shapes, so a small shape on a vast one loses nothing.

mod clip;
mod distance;
mod impact;
mod penetration;
mod ray;
mod reduce;
mod round;
mod simplex;
mod surface;
mod transform;

use crate::geometry::{Convex, Shape};
use crate::math::{Point, Quat, Vec3};
pub(crate) use distance::{Closest, ConvexPair};
pub(crate) use impact::{Course, Goal, Impact, MovingPair};
pub(crate) use penetration::Polytope;
pub(crate) use ray::{ShapeHit, cast_ray};
pub(crate) use transform::Transform;

/// A shape as it is turned in the world.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub shape: &'a Shape,
    pub rotation: Quat,
}

impl<'a> Placed<'a> {
    #[inline]
    pub fn new(shape: &'a Shape, rotation: Quat) -> Self {
        Placed { shape, rotation }
    }
}

/// What a pair remembers between calls. Any value is safe, and the default says nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PairCache(u64);

impl PairCache {
    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn from_bits(bits: u64) -> Self {
        PairCache(bits)
    }
}

/// Up to four contact points that share a normal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Patch {
    /// Unit, in world axes, from A to B.
    pub normal: Vec3,
    pub count: usize,
    pub points: [PatchPoint; 4],
}

impl Patch {
    #[inline]
    pub fn points(&self) -> &[PatchPoint] {
        &self.points[..self.count]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PatchPoint {
    /// On B's surface, in world axes, from B's origin.
    pub position: Vec3,
    /// Along the normal; negative where the shapes overlap.
    pub gap: f32,
    /// Names the features that meet here. It is unique in the pair, and lasts while they do.
    pub id: u32,
}

/// How far apart two shapes are at least.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Separation {
    /// Unit, from A to B, or zero if the bound holds in every direction.
    pub axis: Vec3,
    pub distance: f32,
}

/// A contact point in the frame where its pair is worked out.
#[derive(Clone, Copy, Default)]
struct Contact {
    /// On the second shape's surface.
    position: Point,
    gap: f64,
    id: u32,
}

/// Finds contacts. It keeps its buffers, and no state, between calls.
#[derive(Default)]
pub(crate) struct Collision {
    pub patches: Vec<Patch>,
    contacts: Vec<Contact>,
    groups: Vec<surface::Group>,
    merged: Vec<Contact>,
    clipper: clip::Clipper,
    polytope: Polytope,
}

impl Collision {
    /// Fills `self.patches` with the points whose gap is under `margin`. If there are none, the result says how far
    /// apart the shapes are at least. `b_from_a` is B's origin minus A's, in world axes.
    #[inline]
    pub fn collide(&mut self, a: Placed, b: Placed, b_from_a: Vec3, margin: f32, cache: &mut PairCache) -> Separation {
        self.patches.clear();
        self.contacts.clear();
        if let Some(separation) = round::collide(a, b, b_from_a, margin, &mut self.patches) {
            return separation;
        }
        let margin = f64::from(margin);
        match (a.shape.convex(), b.shape.convex()) {
            (Some(first), Some(second)) => {
                self.collide_convex(first, second, &View::new(a, b, b_from_a, false), margin, cache)
            }
            (None, Some(_)) => self.collide_surface(a.shape, b.shape, &View::new(a, b, b_from_a, false), margin, cache),
            (Some(_), None) => self.collide_surface(b.shape, a.shape, &View::new(b, a, -b_from_a, true), margin, cache),
            (None, None) => Separation { axis: Vec3::ZERO, distance: f32::MAX },
        }
    }

    fn collide_convex(&mut self, a: Convex, b: Convex, view: &View, margin: f64, cache: &mut PairCache) -> Separation {
        let pair = ConvexPair { a, b, b_in_a: &view.second };
        let closest = pair.track(margin, cache, &mut self.polytope);
        if closest.distance < margin {
            self.clipper.contacts(&pair, &closest, margin, &mut self.contacts);
            self.patches.push(view.patch(closest.normal, &mut self.contacts));
        }
        Separation { axis: view.to_world(closest.normal), distance: closest.distance as f32 }
    }
}

/// The frame of a pair's first shape, in which the pair is worked out.
struct View {
    rotation: Quat,
    second: Transform,
    /// Whether the first shape is the caller's B.
    swapped: bool,
}

impl View {
    #[inline]
    fn new(first: Placed, second: Placed, offset: Vec3, swapped: bool) -> Self {
        let second = Transform::between(first.rotation, second.rotation, offset.to_f64());
        View { rotation: first.rotation, second, swapped }
    }

    #[inline]
    fn to_world(&self, vector: Point) -> Vec3 {
        self.rotation.rotate(vector.to_f32())
    }

    /// The patch of the best four contacts. `normal` points from the first shape to the second.
    #[inline]
    fn patch(&self, normal: Point, contacts: &mut [Contact]) -> Patch {
        let count = reduce::keep_best(contacts, normal);
        let mut patch =
            Patch { normal: self.to_world(if self.swapped { -normal } else { normal }), count, ..Patch::default() };
        for (point, contact) in patch.points.iter_mut().zip(&contacts[..count]) {
            let shift = if self.swapped { normal * contact.gap } else { self.second.position };
            let position = self.to_world(contact.position - shift);
            *point = PatchPoint { position, gap: contact.gap as f32, id: contact.id };
        }
        patch
    }
}
