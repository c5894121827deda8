//! Cuts many triangles to one side of the visitor, eight at a time.
//!
//! A log on a fine mesh lies over dozens, which a floor hides or which share its patch. Of each, only the deepest point
//! is kept, beside the corners of the side. That serves a visitor that moves, whose load will soon be elsewhere anyway.

use super::Contact;
use super::clip::{ABSENT, CROSSING, STEEPEST, VERTEX_OF_B, flat_cross, vertex_id};
use super::facing::SKIN;
use super::floors::{Floor, GENTLE, Meeting};
use super::job::Job;
use crate::geometry::{Face, Triangle};
use crate::math::{Mat3, Point, Real, Vec3, Vector};
use crate::simd::{Kernel, LANES, Lanes, Pack, Part, Simd};

/// A side with more corners than this is left to the clipper.
const MOST_CORNERS: usize = 8;

#[derive(Clone, Copy, Default)]
struct Batch {
    /// From the origin.
    corners: [Vector<Pack>; 3],
    /// The cosine of the sharpest ridge.
    ridge: Pack,
    /// The rest are results: the deepest point on the side and its gap, and 1 for a triangle that belongs to the floor.
    deepest: Vector<Pack>,
    gap: Pack,
    is_taken: Pack,
}

/// Scratch space, and the triangles of one couple.
#[derive(Default)]
pub(super) struct Carpet {
    origin: Point,
    /// For each lane: its candidate, or `None` once that has been dealt with, and its triangle's index and material.
    pub lanes: Vec<(Option<u32>, u32, u16)>,
    /// Only grows. Spare lanes hold leftovers.
    batches: Vec<Batch>,
    side: Face,
}

impl Carpet {
    pub fn begin(&mut self, origin: Point) {
        self.origin = origin;
        self.lanes.clear();
    }

    #[inline]
    pub fn add(&mut self, candidate: u32, triangle: &Triangle) {
        let (index, lane) = (self.lanes.len() / LANES, Part::lane(self.lanes.len() % LANES));
        if index == self.batches.len() {
            self.batches.push(Batch::default());
        }
        for (packed, corner) in self.batches[index].corners.iter_mut().zip(triangle.corners) {
            lane.set(packed, (corner - self.origin).to_f32());
        }
        let ridge = triangle.creases.iter().fold(1.0, |least, crease| crease.widest_cosine().at_most(least));
        lane.set(&mut self.batches[index].ridge, ridge as f32);
        self.lanes.push((Some(candidate), triangle.index, triangle.material));
    }

    /// Appends the contacts of the triangles that a floor hides or that share its patch, and tells `take` of each such
    /// candidate. The floor was made by `meeting`, and is in its frame.
    pub fn lay(
        &mut self,
        (job, meeting): (&Job, &Meeting),
        (floor, same_patch): (&Floor, f64),
        contacts: &mut Vec<Contact>,
        mut take: impl FnMut(u32),
    ) {
        let (pair, normal) = (&meeting.pieces.pair, floor.local);
        pair.b.core.face(pair.b_in_a.rotation.apply_transposed(-normal), &mut self.side);
        let ([x, y], count) = (normal.tangents(), self.side.corners.len());
        let axes = Mat3 { x, y, z: normal };
        let facing = axes.apply_transposed(pair.b_in_a.rotation.apply(self.side.normal));
        if self.side.is_uneven || !(2..=MOST_CORNERS).contains(&count) || count > 2 && -facing.z < STEEPEST {
            return;
        }
        let (mut corners, rounding) = ([Vec3::ZERO; MOST_CORNERS], f64::from(pair.b.rounding));
        for (corner, &(place, _)) in corners.iter_mut().zip(&self.side.corners) {
            *corner = axes.apply_transposed(pair.b_in_a.apply(place) - normal * rounding - self.origin).to_f32();
        }
        let batches = &mut self.batches[..self.lanes.len().div_ceil(LANES)];
        let corner_gaps = Simd::widest().run(Cut {
            batches,
            axes: Mat3 { x: x.to_f32(), y: y.to_f32(), z: normal.to_f32() },
            corners: &corners[..count],
            slope: if count > 2 { [(-facing.x / facing.z) as f32, (-facing.y / facing.z) as f32] } else { [0.0; 2] },
            hidden: (floor.gap - job.flush) as f32,
            sunk: (floor.gap.negative_part() - SKIN) as f32,
            same_patch: same_patch as f32,
            count: self.lanes.len(),
        });

        let reach = job.reach_along(floor.normal, 0.0);
        let mut emit = |place: Vec3, gap: f32, id: u32| {
            if f64::from(gap) < reach {
                contacts.push(Contact::new(self.origin + axes.apply(place.to_f64()), gap.into(), id));
            }
        };
        for ((&place, gap), &(_, number)) in corners.iter().zip(corner_gaps).zip(&self.side.corners) {
            emit(place, gap, vertex_id(number, VERTEX_OF_B));
        }
        let material = meeting.pieces.triangles[0].map(|triangle| triangle.material);
        for (index, (candidate, triangle, own)) in self.lanes.iter_mut().enumerate() {
            let (batch, lane) = (&self.batches[index / LANES], Part::lane(index % LANES));
            if lane.get(&batch.is_taken) > 0.0
                && Some(*own) == material
                && let Some(candidate) = candidate.take()
            {
                emit(lane.get(&batch.deepest), lane.get(&batch.gap), triangle.wrapping_mul(0x9E37_79B4) | CROSSING);
                take(candidate);
            }
        }
    }
}

/// Everything is seen along the floor's normal, which is z.
struct Cut<'a> {
    batches: &'a mut [Batch],
    count: usize,
    axes: Mat3,
    /// Of the visitor's side, clockwise, and how its z rises with x and y.
    corners: &'a [Vec3],
    slope: [f32; 2],
    /// A triangle that is this far under all of the side is hidden, and one with a point this deep is no part of the
    /// floor.
    hidden: f32,
    sunk: f32,
    same_patch: f32,
}

impl Kernel for Cut<'_> {
    /// The gap under each corner of the side.
    type Output = [f32; MOST_CORNERS];

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> Self::Output {
        let (mut least, mut under) = ([ABSENT; MOST_CORNERS], [Pack::ZERO; MOST_CORNERS]);
        for (index, batch) in std::mem::take(&mut self.batches).iter_mut().enumerate() {
            for part in Part::<F>::all() {
                self.cut(batch, part, &mut under);
            }
            for (least, under) in least.iter_mut().zip(&under[..self.corners.len()]) {
                *least = under.0.iter().take(self.count - index * LANES).fold(*least, |least, gap| gap.at_most(least));
            }
        }
        least
    }
}

impl Cut<'_> {
    #[inline(always)]
    fn cut<F: Lanes>(&self, batch: &mut Batch, part: Part<F>, under: &mut [Pack; MOST_CORNERS]) {
        let (zero, one, absent, count) = (F::zero(), F::one(), F::splat(ABSENT), self.corners.len());
        let axes = Mat3 {
            x: Vector::broadcast(self.axes.x),
            y: Vector::broadcast(self.axes.y),
            z: Vector::<F>::broadcast(self.axes.z),
        };
        let mut triangle = [Vector::zero(); 3];
        for (corner, packed) in triangle.iter_mut().zip(&batch.corners) {
            *corner = axes.apply_transposed(part.get(packed));
        }
        let edges = [triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]];
        let front = edges[0].cross(edges[1]).normalized();
        let rise = front * front.z.inverse_or_zero();
        let (mut deepest, mut gap, mut gaps) = (Vector::zero(), absent, [absent; MOST_CORNERS]);
        let (mut is_within, mut lowest) = ([one.less(F::splat(count as f32 - 1.0)); 3], f32::MAX);
        for (index, &from) in self.corners.iter().enumerate() {
            lowest = from.z.at_most(lowest);
            let (way, from) =
                (Vector::<F>::broadcast(self.corners[(index + 1) % count] - from), Vector::broadcast(from));
            let (mut shares, mut is_cut) = ([zero, one], zero.less(one));
            for (edge, (along, corner)) in edges.iter().zip(triangle).enumerate() {
                let (inside, inward) = (flat_cross(*along, from - corner), flat_cross(*along, way));
                let share = -inside / inward;
                shares = [
                    F::select(zero.less(inward), share.at_least(shares[0]), shares[0]),
                    F::select(inward.less(zero), share.at_most(shares[1]), shares[1]),
                ];
                is_cut = is_cut & zero.less_or_equal(inside.at_least(inside + inward));
                is_within[edge] = is_within[edge] & flat_cross(way, corner - from).less_or_equal(zero);
            }
            is_cut = is_cut & shares[0].less_or_equal(shares[1]);
            for share in shares {
                let point = from + way * share;
                let height = F::select(is_cut, (point - triangle[0]).dot(rise), absent);
                (deepest, gap) = (Vector::select(height.less(gap), point, deepest), height.at_most(gap));
            }
            gaps[index] = F::select(is_cut & shares[0].less_or_equal(zero), (from - triangle[0]).dot(rise), absent);
        }
        for (corner, is_within) in triangle.into_iter().zip(is_within) {
            let (start, [x, y]) = (Vector::<F>::broadcast(self.corners[0]), self.slope);
            let z = start.z + F::splat(x) * (corner.x - start.x) + F::splat(y) * (corner.y - start.y);
            let height = F::select(is_within, z - corner.z, absent);
            (deepest, gap) = (Vector::select(height.less(gap), Vector { z, ..corner }, deepest), height.at_most(gap));
        }

        let (same, top) = (F::splat(self.same_patch), triangle[0].z.at_least(triangle[1].z).at_least(triangle[2].z));
        // One at the brink of a ledge bounds the patch, and must give all its points.
        let is_gentle = F::splat(GENTLE as f32).less(front.z.at_most(part.get(&batch.ridge)));
        let is_hidden = is_gentle & F::splat(self.hidden).less_or_equal(F::splat(lowest) - top);
        let joins = same.less_or_equal(part.get(&batch.ridge)) & same.less(front.z) & F::splat(self.sunk).less(gap);
        part.set(&mut batch.deepest, deepest);
        part.set(&mut batch.gap, gap);
        part.set(&mut batch.is_taken, F::select(is_hidden | joins, one, zero));
        for (under, gap) in under.iter_mut().zip(&gaps[..count]) {
            part.set(under, F::select(is_hidden | joins, *gap, absent));
        }
    }
}
