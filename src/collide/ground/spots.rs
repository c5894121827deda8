//! The places where a feature of the visitor may touch one of the ground.

use super::triangles::Batch;
use super::visitor::Visitor;
use crate::bvh::lanes_of;
use crate::collide::clip::is_vertex_of_b;
use crate::math::{Mat3, Real, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part};

/// Planes at a smaller angle than this, in radians, are one, and such edges cross nowhere in particular. It is well above
/// the rounding of a normal.
pub(super) const PARALLEL: f32 = 1e-3;

/// As many triangles as meet at a corner of a regular mesh.
const MOST_PLANES: usize = 6;

/// What a spot is among those of one vertex, which has one for each triangle around it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    Nearest,
    /// The step would take the vertex further behind this plane than behind any other.
    Next,
    Spare,
}

/// In the terms of the `Job`.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// On the visitor's surface.
    pub position: Vec3,
    pub gap: f32,
    pub normal: Vec3,
    /// How much the rest of the step takes from the gap.
    pub closing: f32,
    pub id: u32,
    pub materials: [u16; 2],
    pub rounding: f32,
    /// Its triangle's batch and lane.
    pub triangle: u32,
    pub rank: Rank,
}

impl Spot {
    #[inline(always)]
    pub fn is_parallel_to(&self, other: &Spot) -> bool {
        (self.normal - other.normal).length_squared() <= PARALLEL * PARALLEL
    }

    /// By a share of what is left of the step, in which the visitor goes this way.
    #[inline]
    pub fn advance(&mut self, way: Vec3, share: f32) {
        (self.position, self.gap) = (self.position + way, self.gap - self.closing * share);
        self.closing *= 1.0 - share;
    }
}

/// The share of the motion at which the first spot closes, and its normal. The share is 0 if one is already `touching`,
/// or none closes.
#[inline]
pub(super) fn first_impact(spots: &[Spot], touching: f32) -> (f32, Vec3) {
    let mut first = (1.0, Vec3::ZERO);
    for spot in spots {
        if spot.gap <= touching {
            return (0.0, spot.normal);
        } else if spot.gap < spot.closing * first.0 {
            first = (spot.gap / spot.closing, spot.normal);
        }
    }
    (if first.0 < 1.0 { first.0 } else { 0.0 }, first.1)
}

/// A spot in each lane, in the terms of the `Visitor`.
#[derive(Clone, Copy)]
pub(super) struct Approach<F> {
    /// On the core.
    pub point: Vector<F>,
    pub normal: Vector<F>,
    pub gap: F,
    pub closing: F,
}

impl<F: Lanes> Approach<F> {
    #[inline(always)]
    pub fn new(point: Vector<F>, normal: Vector<F>, gap: F, motion: Vector<F>) -> Self {
        Approach { point, normal, gap, closing: -motion.dot(normal) }
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, yes: &Self, no: &Self) -> Self {
        Approach {
            point: Vector::select(mask, yes.point, no.point),
            normal: Vector::select(mask, yes.normal, no.normal),
            gap: F::select(mask, yes.gap, no.gap),
            closing: F::select(mask, yes.closing, no.closing),
        }
    }

    /// Whether the step closes the gap.
    #[inline(always)]
    pub fn is_hit(&self) -> F::Mask {
        self.gap.at_least(F::zero()).less(self.closing)
    }

    /// The share of the motion at which it does, or 0.
    #[inline(always)]
    pub fn time(&self) -> F {
        F::select(self.is_hit(), self.gap.at_least(F::zero()) / self.closing, F::zero())
    }

    /// Whether features that are over each other now have a plane that counts. One that is far and will be crossed
    /// counts only where that happens, or it would stop a body that passes by.
    #[inline(always)]
    pub fn counts_now(&self, visitor: &Visitor) -> F::Mask {
        self.gap.less(F::splat(visitor.margin)) | !self.is_hit()
    }
}

pub(super) struct Spots<'a> {
    visitor: &'a Visitor<'a>,
    list: &'a mut Vec<Spot>,
    /// The least gap so far.
    pub deepest: f32,
}

impl<'a> Spots<'a> {
    #[inline(always)]
    pub fn new(visitor: &'a Visitor, list: &'a mut Vec<Spot>) -> Self {
        Spots { visitor, list, deepest: f32::MAX }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Those from `first` on are one vertex's. Nothing if there are so many that it is on a fine curve, which it
    /// follows better as one surface than as planes.
    #[inline(always)]
    pub fn rank_from(&mut self, first: usize) -> Option<()> {
        let (spots, mut nearest, mut next) = (&mut self.list[first..], (f32::MAX, 0), (0.0, usize::MAX));
        for (index, spot) in spots.iter().enumerate() {
            nearest = if spot.gap < nearest.0 { (spot.gap, index) } else { nearest };
            next = if spot.gap - spot.closing < next.0 { (spot.gap - spot.closing, index) } else { next };
        }
        for (index, spot) in spots.iter_mut().enumerate().filter(|(index, _)| *index != nearest.1) {
            spot.rank = if index == next.1 { Rank::Next } else { Rank::Spare };
        }
        (spots.len() <= MOST_PLANES).then_some(())
    }

    /// Adds those that are wanted and within reach. `id` names the features, but for the triangle.
    #[inline(always)]
    pub fn add<F: Lanes>(&mut self, (batch, part): (&Batch, Part<F>), is_wanted: F::Mask, it: &Approach<F>, id: u32) {
        let visitor = self.visitor;
        let lanes = batch.lanes(part, is_wanted & it.gap.less(visitor.reach_along(it.normal)));
        if lanes == 0 {
            return;
        }
        let ([x, y, z], origin) = (visitor.to_world.0.columns(), Vector::broadcast(visitor.to_world.1));
        let turn = Mat3 { x: Vector::<F>::broadcast(x), y: Vector::broadcast(y), z: Vector::broadcast(z) };
        let (normal, mut rows) = (turn.apply(it.normal), [Pack::ZERO; LANES]);
        let at = turn.apply(it.point) - normal * F::splat(visitor.rounding) + origin;
        part.write_rows(&mut rows, [at.x, at.y, at.z, it.gap, normal.x, normal.y, normal.z, it.closing]);
        for lane in lanes_of(lanes) {
            let ([x, y, z, gap, a, b, c, closing], material) = (rows[lane].0, batch.materials[lane]);
            // A vertex of the visitor keeps its id from one triangle to the next.
            let triangle = batch.indices[lane].wrapping_add(1).wrapping_mul(0x85EB_CA6B) << 2;
            self.deepest = gap.at_most(self.deepest);
            self.list.push(Spot {
                position: Vec3::new(x, y, z),
                gap,
                normal: Vec3::new(a, b, c),
                closing,
                id: id ^ visitor.salt ^ if is_vertex_of_b(id) { 0 } else { triangle },
                materials: [material, visitor.material],
                rounding: visitor.rounding,
                triangle: batch.first + lane as u32,
                rank: Rank::Nearest,
            });
        }
    }
}
