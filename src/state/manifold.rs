//! The contact cache: the manifolds of the pairs that touch.

use super::NONE;
use crate::api::{
    CACHE_FEATURE, CACHE_GLOBAL_POSITION, CACHE_POSITION, NO_MATERIAL, PARAM_CACHE, PARAM_CACHE_DISTANCE, Params,
    SOLVER_AUTO,
};
use crate::math::{Point, Quat, Real, Vec3, Vector, both};
use crate::simd::{LANES, Pack};

/// What the plan needs to know of a manifold in an active pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Contact {
    pub manifold: u32,
    pub motions: [u32; 2],
    pub serial: u32,
    pub colour: u8,
    pub count: u8,
}

/// How an old point of a manifold finds its heir, and the order of the new ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct CacheKey {
    pub by_feature: bool,
    /// How far away the nearest point may be, if no feature matches. Negative if none will do.
    pub distance: f32,
    /// Whether that is measured in the world, rather than on the second body.
    pub is_global: bool,
    /// Whether manifolds start at different corners, which no paper's solver has them do.
    pub is_staggered: bool,
}

impl CacheKey {
    pub fn new(params: &Params) -> Self {
        let cache = params.count(PARAM_CACHE);
        let (by_feature, distance) = match cache {
            CACHE_FEATURE => (true, -1.0),
            CACHE_POSITION | CACHE_GLOBAL_POSITION => (false, params.amount(PARAM_CACHE_DISTANCE)),
            _ => (true, f32::INFINITY),
        };
        CacheKey {
            by_feature,
            distance,
            is_global: cache == CACHE_GLOBAL_POSITION,
            is_staggered: params.solver == SOLVER_AUTO,
        }
    }
}

pub(crate) const MAX_POINTS: usize = 4;
/// The gap of a point that is not there.
pub(crate) const NO_POINT: f32 = 1e9;

/// Up to four points in one plane, in world axes and relative to the bodies' centres of mass.
///
/// The solver moves its gaps on with the bodies, so it stays good until it can no longer be recycled. It is stored in
/// packs, so that eight manifolds load as lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// A `Plane`.
    pub plane: Pack,
    /// `Levers`.
    pub levers: Pack,
    /// Each point's offset from the centre along the first tangent, and then along the second.
    pub offsets: Pack,
    /// Each point's gap, and then the force that it last carried.
    pub points: Pack,
    /// A `FrictionCache`.
    pub friction_cache: Pack,
    pub recycling: Recycling,
    /// Each point's feature id.
    pub ids: [u32; MAX_POINTS],
    /// The pair's next manifold.
    pub next: u32,
    /// Its place among the contacts, or `NONE`.
    pub contact_slot: u32,
    /// How many were made before it. Unlike a slot, it orders an island's manifolds whatever happens elsewhere.
    pub serial: u32,
    /// The number of each side's material.
    pub materials: [u16; 2],
    pub colour: u8,
    pub count: u8,
    pub has_surface_effect: bool,
}

impl Default for Manifold {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Manifold {
    /// Has no points, and so fills the lanes of a batch that are not used.
    pub const EMPTY: Self = Manifold {
        plane: Pack([0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
        levers: Pack::ZERO,
        offsets: Pack::ZERO,
        points: Pack([NO_POINT, NO_POINT, NO_POINT, NO_POINT, 0.0, 0.0, 0.0, 0.0]),
        friction_cache: Pack::ZERO,
        recycling: Recycling::NEVER,
        ids: [0; MAX_POINTS],
        next: NONE,
        contact_slot: NONE,
        serial: 0,
        materials: [NO_MATERIAL; 2],
        colour: 0,
        count: 0,
        has_surface_effect: false,
    };

    /// Its entry among the contacts, if it has this index and is between these motion states.
    #[inline]
    pub fn contact(&self, manifold: u32, motions: [u32; 2]) -> Contact {
        Contact { manifold, motions, serial: self.serial, colour: self.colour, count: self.count }
    }

    #[inline]
    pub fn normal(&self) -> Vec3 {
        Plane::from(self.plane.0).normal
    }

    #[inline]
    pub fn gap(&self, point: usize) -> f32 {
        self.points.0[point]
    }

    pub fn scale_forces(&mut self, scale: f32) {
        let friction_cache = FrictionCache::from(self.friction_cache.0);
        self.friction_cache.0 = FrictionCache { friction: friction_cache.friction * scale, ..friction_cache }.columns();
        self.points.0[MAX_POINTS..].iter_mut().for_each(|force| *force *= scale);
    }

    /// The point with the least gap.
    #[inline]
    pub fn deepest(&self) -> usize {
        (1..MAX_POINTS).fold(0, |deepest, point| if self.gap(point) < self.gap(deepest) { point } else { deepest })
    }

    #[inline]
    pub fn force(&self, point: usize) -> f32 {
        self.points.0[MAX_POINTS + point]
    }

    #[inline]
    pub fn loaded_points(&self) -> usize {
        (0..MAX_POINTS).map(|point| usize::from(self.force(point) > 0.0)).sum()
    }

    /// From the second body's centre of mass to a point, given the normal's tangents.
    #[inline]
    pub fn lever_to(&self, point: usize, tangents: &[Vec3; 2]) -> Vec3 {
        let offsets = &self.offsets.0;
        Levers::from(self.levers.0).0[1] + tangents[0] * offsets[point] + tangents[1] * offsets[MAX_POINTS + point]
    }
}

/// Where two bodies were when they were last collided. Their manifolds serve until they are `distance` from there,
/// however much they shake in between. The idea is Box3D's contact recycling.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Recycling {
    /// From the first centre of mass to the second, in `OFFSET_UNIT`s. It wraps, so a far origin costs no precision.
    pub(super) offset: [i32; 3],
    /// Each component of each quaternion, as a signed fraction.
    pub(super) rotations: [[u16; 4]; 2],
    /// In metres.
    pub distance: f32,
}

impl Recycling {
    pub const NEVER: Self = Recycling { offset: [0; 3], rotations: [[0; 4]; 2], distance: 0.0 };
    const OFFSET_UNIT: f32 = 1e-6;

    #[inline]
    pub fn new(offset: Point, rotations: [Quat; 2], distance: f32) -> Self {
        let whole = |length: f64| (length * f64::from(1.0 / Self::OFFSET_UNIT)) as i64 as i32;
        let fraction = |part: f32| ((part * f32::from(i16::MAX)) as i16).cast_unsigned();
        Recycling {
            offset: [whole(offset.x), whole(offset.y), whole(offset.z)],
            rotations: both(rotations, |Quat { x, y, z, w }| [fraction(x), fraction(y), fraction(z), fraction(w)]),
            distance,
        }
    }

    /// The farthest that a point of one body has moved against the other, if their cores have these reaches.
    #[inline]
    pub fn moved_by(&self, now: &Self, reaches: [f32; 2]) -> f32 {
        let shift = |axis: usize| now.offset[axis].wrapping_sub(self.offset[axis]) as f32;
        let chord = |side: usize| {
            let change = |(old, new): (&u16, u16)| f32::from(new.cast_signed()) - f32::from(old.cast_signed());
            let changes = self.rotations[side].iter().zip(now.rotations[side]).map(change);
            changes.map(|change| change * change).sum::<f32>().sqrt() * (2.0 / f32::from(i16::MAX))
        };
        Vec3::new(shift(0), shift(1), shift(2)).length() * Self::OFFSET_UNIT
            + chord(0) * reaches[0]
            + chord(1) * reaches[1]
    }
}

/// What stays the same while a manifold is reused.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plane<T> {
    /// From the first body to the second.
    pub normal: Vector<T>,
    pub friction: T,
    pub static_friction: T,
    pub restitution: T,
    /// Each shape's radius around its core.
    pub rounding: [T; 2],
}

impl<T> From<[T; LANES]> for Plane<T> {
    #[inline(always)]
    fn from([x, y, z, friction, static_friction, restitution, first, second]: [T; LANES]) -> Self {
        Plane { normal: Vector::new(x, y, z), friction, static_friction, restitution, rounding: [first, second] }
    }
}

impl<T> Plane<T> {
    #[inline(always)]
    pub fn columns(self) -> [T; LANES] {
        let Plane { normal, friction, static_friction, restitution, rounding: [first, second] } = self;
        [normal.x, normal.y, normal.z, friction, static_friction, restitution, first, second]
    }
}

/// From each body's centre of mass to the manifold's centre on that body.
#[derive(Clone, Copy)]
pub(crate) struct Levers<T>(pub [Vector<T>; 2]);

impl<T> From<[T; LANES]> for Levers<T> {
    #[inline(always)]
    fn from([ax, ay, az, bx, by, bz, _, _]: [T; LANES]) -> Self {
        Levers([Vector::new(ax, ay, az), Vector::new(bx, by, bz)])
    }
}

impl<T: Real> Levers<T> {
    #[inline(always)]
    pub fn columns(self) -> [T; LANES] {
        let [a, b] = self.0;
        [a.x, a.y, a.z, b.x, b.y, b.z, T::zero(), T::zero()]
    }
}

/// What acted on the second body at the manifold's centre in the last step.
#[derive(Clone, Copy, Default)]
pub(crate) struct FrictionCache<T> {
    /// The force along each tangent, and the torque about the normal.
    pub friction: Vector<T>,
    /// The impulse along the normal, over the whole step.
    pub impulse: T,
    /// How far the contact has slipped from its friction anchor: along each tangent, and about the normal.
    pub slip: Vector<T>,
}

impl<T> From<[T; LANES]> for FrictionCache<T> {
    #[inline(always)]
    fn from([first, second, twist, impulse, x, y, z, _]: [T; LANES]) -> Self {
        FrictionCache { friction: Vector::new(first, second, twist), impulse, slip: Vector::new(x, y, z) }
    }
}

impl<T: Real> FrictionCache<T> {
    #[inline(always)]
    pub fn columns(self) -> [T; LANES] {
        let FrictionCache { friction, impulse, slip } = self;
        [friction.x, friction.y, friction.z, impulse, slip.x, slip.y, slip.z, T::zero()]
    }
}

/// What a manifold has only if its materials resist rolling or spinning, or its surface runs.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct SurfaceEffect<T> {
    /// The most torque for each newton of load, in metres.
    pub rolling: T,
    pub spinning: T,
    /// The second body's velocity less the first's, when it does not slip.
    pub velocity: Vector<T>,
    /// What resisted the second body's rolling in the last step.
    pub torque: Vector<T>,
}

impl<T> From<[T; LANES]> for SurfaceEffect<T> {
    #[inline(always)]
    fn from([rolling, spinning, x, y, z, a, b, c]: [T; LANES]) -> Self {
        SurfaceEffect { rolling, spinning, velocity: Vector::new(x, y, z), torque: Vector::new(a, b, c) }
    }
}

impl<T> SurfaceEffect<T> {
    #[inline(always)]
    pub fn columns(self) -> [T; LANES] {
        let SurfaceEffect { rolling, spinning, velocity, torque } = self;
        [rolling, spinning, velocity.x, velocity.y, velocity.z, torque.x, torque.y, torque.z]
    }
}

impl Manifold {
    /// For a body whose centre of mass is taken to be this much further back.
    pub fn lengthen_lever(&mut self, side: usize, by: Vec3) {
        let Levers(mut levers) = Levers::from(self.levers.0);
        levers[side] += by;
        self.levers.0[..Self::MASS_SCALES].copy_from_slice(&Levers(levers).columns()[..Self::MASS_SCALES]);
    }

    /// The last two lanes of `levers` hold how far each side's inverse mass is scaled below 1. Only the callback does
    /// that, and its pairs are collided in every step, so the solver need not keep them.
    pub const MASS_SCALES: usize = 6;
}
