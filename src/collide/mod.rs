//! Contacts, distances and ray casts between shapes. Nothing here knows of bodies.
//!
//! Of two shapes, one is the *host* and the other its *visitor*. Each two of their convex pieces are worked out in
//! `f64` in the host piece's frame, so a small shape on a vast one loses nothing.

mod boxes;
mod carpet;
mod centre;
mod clip;
mod convex;
mod distance;
mod facing;
mod floors;
mod gather;
mod ground;
mod impact;
mod job;
mod motion;
mod penetration;
mod ray;
mod reduce;
mod rocking;
mod round;
mod seams;
mod sift;
mod simplex;
mod sweep;
#[cfg(test)]
mod tests;
mod transform;
mod wide;

use crate::api::NO_MATERIAL;
use crate::geometry::{Locality, Shape};
use crate::math::{Point, Quat, Real, Vec3};
pub(crate) use distance::{Closest, ConvexPair};
pub(crate) use facing::{SKIN, shortest_way_out};
pub(crate) use gather::furthest_sight;
pub(crate) use impact::{Course, Goal, MovingPair};
pub(crate) use job::{Bearing, Floor, Request};
pub(crate) use motion::RelativeMotion;
pub(crate) use penetration::Polytope;
pub(crate) use ray::{ShapeHit, cast_ray, cast_ray_through};
pub(crate) use rocking::Rocker;
pub(crate) use round::nearest_on_segments;
pub(crate) use sweep::{MovingShapes, Strike};
pub(crate) use transform::Transform;
pub(crate) use wide::{Finding, WideCollision};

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

    /// A pair that `ground` has given up on is likely to be so again, and is spared this many tries.
    const ROUGHEST: u32 = 7;

    /// That of a pair that is collided piece by piece.
    fn of_parts(has_patches: bool, rough: u32, Locality { node, position }: Locality) -> Self {
        PairCache(
            u64::from(u32::from(has_patches) | (node & ((1 << 28) - 1)) << 1 | rough << 29) | u64::from(position) << 32,
        )
    }

    /// How many tries it is yet to be spared.
    fn rough(self) -> u32 {
        self.0 as u32 >> 29
    }

    fn had_patches(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn locality(self) -> Locality {
        Locality { node: (self.0 as u32) << 3 >> 4, position: (self.0 >> 32) as u32 }
    }
}

/// Up to four contact points that share a normal. If the shapes have yet to meet, it may be taken where they will.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    /// Unit, in world axes, from A to B.
    pub normal: Vec3,
    pub count: usize,
    pub points: [PatchPoint; 4],
    /// How far B's pivot moves along A's before they meet like this.
    pub slide: Vec3,
    /// The radius that A rolls on here, and B.
    pub rounding: [f32; 2],
    /// The materials of A's part and of B's.
    pub materials: [u16; 2],
}

impl Patch {
    const EMPTY: Self = Patch {
        normal: Vec3::ZERO,
        count: 0,
        points: [PatchPoint { position: Vec3::ZERO, gap: 0.0, id: 0 }; 4],
        slide: Vec3::ZERO,
        rounding: [0.0; 2],
        materials: [NO_MATERIAL; 2],
    };

    #[inline]
    pub fn deepest(&self) -> f32 {
        self.points().iter().fold(f32::MAX, |least, point| point.gap.at_most(least))
    }

    #[inline]
    pub fn points(&self) -> &[PatchPoint] {
        &self.points[..self.count]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PatchPoint {
    /// On B's surface, in world axes, from B's pivot.
    pub position: Vec3,
    /// Along the normal, now; negative where the shapes overlap.
    pub gap: f32,
    /// Names the features that meet here. It is unique in the patch, and lasts while they do.
    pub id: u32,
}

/// How far apart two shapes are at least.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Separation {
    /// Unit, from A to B, or zero if the bound holds in every direction.
    pub axis: Vec3,
    pub distance: f32,
}

/// A candidate for a patch.
#[derive(Clone, Copy, Default)]
struct Contact {
    /// On the visitor's surface.
    position: Point,
    gap: f64,
    id: u32,
    /// Whether it is a `Bearing` that was measured again, and so keeps its id.
    is_kept: bool,
}

impl Contact {
    #[inline(always)]
    fn new(position: Point, gap: f64, id: u32) -> Self {
        Contact { position, gap, id, is_kept: false }
    }
}

/// Finds contacts. It keeps its buffers, and no state, between calls.
#[derive(Default)]
pub(crate) struct Collision {
    pub patches: Vec<Patch>,
    /// How far the shapes may move, in metres, before a point that the patches leave out could sink in enough to
    /// matter.
    pub reuse: f32,
    /// Whether the patches hold only for the motion that was given.
    pub is_fleeting: bool,
    /// Counts the candidates among triangles and children, for the caller to gauge its work by.
    pub pieces: usize,
    contacts: Vec<Contact>,
    clipper: clip::Clipper,
    reducer: reduce::Reducer,
    polytope: Polytope,
    parts: gather::Parts,
    seams: floors::Seams,
    carpet: carpet::Carpet,
    ground: ground::Ground,
}

impl Collision {
    /// Like `collide`, for a pair that has a closed form and a motion that leaves its contact in no doubt.
    #[inline]
    pub fn collide_round(&mut self, a: Placed, b: Placed, b_from_a: Vec3, request: &Request) -> Option<Separation> {
        self.patches.clear();
        (self.reuse, self.is_fleeting) = (f32::MAX, false);
        round::collide(a, b, b_from_a, request, &mut self.patches)
    }

    /// Fills `self.patches` with the contacts that are within the margin, or that the motion brings there. If there are
    /// none, the result says how far apart the shapes are at least. `b_from_a` is B's origin minus A's, in world axes.
    #[inline]
    pub fn collide(
        &mut self,
        a: Placed,
        b: Placed,
        b_from_a: Vec3,
        request: &Request,
        cache: &mut PairCache,
    ) -> Separation {
        self.patches.clear();
        (self.reuse, self.is_fleeting) = (f32::MAX, false);
        if request.floors.is_empty() {
            if let Some(separation) = round::collide(a, b, b_from_a, request, &mut self.patches) {
                return separation;
            }
            if let (Some(first), Some(second)) = (a.shape.convex(), b.shape.convex()) {
                return self.collide_convex([first, second], [a.rotation, b.rotation], b_from_a, request, cache);
            }
        }
        let separation = self.collide_parts([a, b], b_from_a, request, cache);
        // A shape that is put down flush has no old floor to be lifted from, and grazes every buried face. So the floor
        // that it stands widest on is taken for one.
        let is_new = request.old_floors.is_empty() && self.patches.len() > 1;
        match self
            .patches
            .iter()
            .filter(|patch| is_new && patch.deepest() < job::TOUCHING)
            .max_by_key(|patch| patch.count)
        {
            Some(widest) if widest.count > 1 => {
                let old_floors = &[Floor { normal: widest.normal, gap: widest.deepest() }];
                self.collide(a, b, b_from_a, &Request { old_floors, ..*request }, cache)
            }
            _ => separation,
        }
    }
}
