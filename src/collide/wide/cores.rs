//! The cores of the pairs in a kernel's lanes: where they are at some time, and their support points.

use super::task::{Chunk, Side, Task, Terms};
use crate::bvh::lanes_of;
use crate::geometry::Hull;
use crate::math::{Mat3, Quaternion, Real, Vector};
use crate::simd::{LANES, Lanes, Pack, Part};
use std::cell::RefCell;

/// What `f32` loses of a distance, as a share of the pair's extent, with room to spare.
pub(super) const ROUNDING: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Placement<F> {
    pub rotation: Mat3<F>,
    pub position: Vector<F>,
}

impl<F: Real> Placement<F> {
    #[inline(always)]
    pub fn apply(&self, point: Vector<F>) -> Vector<F> {
        self.rotation.apply(point) + self.position
    }
}

pub(super) struct Cores<'a, F> {
    pub sides: [Side<F>; 2],
    pub terms: Terms<F>,
    /// By side: the lanes that have hulls, and those.
    pub hull_lanes: [u32; 2],
    pub hulls: [[Option<&'a Hull>; LANES]; 2],
    /// Scratch space. The lanes that a scan leaves out hold leftovers.
    pub scan: &'a RefCell<Scan>,
}

impl<'a, F: Lanes> Cores<'a, F> {
    #[inline(always)]
    pub fn new(tasks: &[Task<'a>], chunk: &Chunk, scan: &'a RefCell<Scan>) -> Self {
        let sides: [Side<F>; 2] = [chunk.side(tasks, 0), chunk.side(tasks, 1)];
        let mut hulls = [[None; LANES]; 2];
        for (side, hulls) in hulls.iter_mut().enumerate() {
            for (lane, hull) in hulls[..F::WIDTH].iter_mut().enumerate() {
                *hull = chunk.hull(tasks, side, lane);
            }
        }
        let hull_lanes = [F::bits(F::zero().less(sides[0].is_hull)), F::bits(F::zero().less(sides[1].is_hull))];
        Cores { sides, terms: chunk.terms(tasks), hull_lanes, hulls, scan }
    }

    #[inline(always)]
    pub fn rounding(&self) -> F {
        self.sides[0].rounding + self.sides[1].rounding
    }

    /// A's pose in the world, and B's in A, after this share of the motion, or none.
    #[inline(always)]
    pub fn placed_at(&self, time: Option<F>) -> [Placement<F>; 2] {
        let [a, b] = &self.sides;
        let (mut rotations, mut positions) = ([a.rotation, b.rotation], [a.position, b.position]);
        if let Some(time) = time {
            for side in 0..2 {
                // Taylor's series, which are good to rounding for the turns that lanes take.
                let half = self.sides[side].spin * (time * F::splat(0.5));
                let square = half.length_squared();
                let sinc = F::one() - square * (F::splat(1.0 / 6.0) - square * F::splat(1.0 / 120.0));
                let cosine = F::one() - square * (F::splat(0.5) - square * F::splat(1.0 / 24.0));
                let turn = Quaternion::from_parts(half * sinc, cosine);
                // Only the change is added, so that a far pivot costs no precision.
                let swing = turn.vector().cross(positions[side] - self.terms.pivots[side]) * F::splat(2.0);
                positions[side] += swing * turn.w + turn.vector().cross(swing);
                rotations[side] = turn * rotations[side];
            }
            positions[1] += self.terms.shift * time;
        }
        let host = Placement { rotation: rotations[0].to_matrix(), position: positions[0] };
        let rotation = (rotations[0].inverse() * rotations[1]).to_matrix();
        [host, Placement { rotation, position: host.rotation.apply_transposed(positions[1] - positions[0]) }]
    }

    /// How B moves against A at a point of the world, in a whole step at the rate of this time.
    #[inline(always)]
    pub fn twist_at(&self, point: Vector<F>, time: F) -> Vector<F> {
        let Terms { pivots, shift, .. } = self.terms;
        shift + self.sides[1].spin.cross(point - shift * time - pivots[1]) - self.sides[0].spin.cross(point - pivots[0])
    }

    /// The point of a core that is furthest along a direction in its own frame, and its vertex's number. Hulls are
    /// scanned only in the lanes that are `wanted`.
    #[inline(always)]
    pub fn support(&self, side: usize, direction: Vector<F>, wanted: u32) -> (Vector<F>, F) {
        let half = self.sides[side].half;
        let corner = Vector::new(signed(half.x, direction.x), signed(half.y, direction.y), signed(half.z, direction.z));
        let lanes = self.hull_lanes[side] & wanted;
        if lanes == 0 {
            return (corner, corner_number(corner));
        }
        let (directions, mut scan) = (stored(direction), self.scan.borrow_mut());
        for lane in lanes_of(lanes as u8) {
            let direction = Vector::<F>::broadcast(Part::lane(lane).get(&directions));
            scan.run(
                lane,
                self.hull(side, lane).vertex_packs(),
                #[inline(always)]
                |part: Part<F>, _, vertices| part.get(vertices).dot(direction),
            );
        }
        let number = F::select(F::zero().less(self.sides[side].is_hull), scan.best::<F>().1, corner_number(corner));
        (self.with_hull_vertices(side, corner, number, lanes), number)
    }

    /// The vertex with this number, or else some vertex. Also its true number.
    #[inline(always)]
    pub fn vertex(&self, side: usize, number: F) -> (Vector<F>, F) {
        let (mut corner, mut rest) = (self.sides[side].half, number);
        for axis in [2, 1, 0] {
            let bit = F::splat((1 << axis) as f32);
            let is_set = bit.less_or_equal(rest);
            (corner[axis], rest) =
                (F::select(is_set, -corner[axis], corner[axis]), F::select(is_set, rest - bit, rest));
        }
        let number = F::select(F::zero().less(self.sides[side].is_hull), number, corner_number(corner));
        match self.hull_lanes[side] {
            0 => (corner, number),
            lanes => (self.with_hull_vertices(side, corner, number, lanes), number),
        }
    }

    #[inline(always)]
    pub fn hull(&self, side: usize, lane: usize) -> &'a Hull {
        self.hulls[side][lane].expect("the lane has a hull")
    }

    #[inline(always)]
    fn with_hull_vertices(&self, side: usize, others: Vector<F>, number: F, lanes: u32) -> Vector<F> {
        let (mut points, mut numbers) = (stored(others), Pack::ZERO);
        number.store(&mut numbers, 0);
        for lane in lanes_of(lanes as u8) {
            let hull = self.hull(side, lane);
            Part::lane(lane).set(&mut points, hull.vertex(whole(numbers.0[lane]).min(hull.vertex_count() - 1)));
        }
        loaded(&points)
    }
}

#[inline(always)]
pub(super) fn whole(number: f32) -> u32 {
    // Adding 2²³ leaves a whole number in the low bits, which is quicker than a cast that must saturate.
    (number + 8_388_608.0).to_bits() & 0x7F_FFFF
}

#[inline(always)]
pub(super) fn signed<F: Real>(size: F, sign: F) -> F {
    F::select(sign.less(F::zero()), -size, size)
}

/// Bits 0, 1 and 2 say that a box's corner is on the negative side of x, y and z.
#[inline(always)]
pub(super) fn corner_number<F: Real>(corner: Vector<F>) -> F {
    let zero = F::zero();
    F::select(corner.x.less(zero), F::one(), zero)
        + F::select(corner.y.less(zero), F::splat(2.0), zero)
        + F::select(corner.z.less(zero), F::splat(4.0), zero)
}

/// So that each lane can be reached by itself.
#[inline(always)]
pub(super) fn stored<F: Lanes>(vector: Vector<F>) -> Vector<Pack> {
    let mut packs = Vector::<Pack>::default();
    Part::<F>::FIRST.set(&mut packs, vector);
    packs
}

#[inline(always)]
pub(super) fn loaded<F: Lanes>(packs: &Vector<Pack>) -> Vector<F> {
    Part::<F>::FIRST.get(packs)
}

/// Finds the best item of a list for each lane. Each list is first brought down to eight, and then all of them to one.
#[derive(Default)]
pub(super) struct Scan {
    scores: [Pack; LANES],
    /// The first index in the pack that each came from.
    firsts: [Pack; LANES],
}

impl Scan {
    /// `score` gets each pack with the index of its first item.
    #[inline(always)]
    pub fn run<F: Lanes, T>(&mut self, lane: usize, packs: &[T], score: impl Fn(Part<F>, F, &T) -> F) {
        for part in Part::<F>::all() {
            let (mut best, mut best_first, mut first) = (F::splat(f32::MIN), F::zero(), F::zero());
            for pack in packs {
                let value = score(part, first, pack);
                best_first = F::select(best.less(value), first, best_first);
                (best, first) = (value.at_least(best), first + F::splat(LANES as f32));
            }
            part.set(&mut self.scores[lane], best);
            part.set(&mut self.firsts[lane], best_first);
        }
    }

    /// Each lane's highest score, and the index of its item.
    #[inline(always)]
    pub fn best<F: Lanes>(&self) -> (F, F) {
        let (scores, firsts) = (Part::<F>::FIRST.read_rows(&self.scores), Part::<F>::FIRST.read_rows(&self.firsts));
        let (mut best, mut index) = (scores[0], firsts[0]);
        for column in 1..LANES {
            index = F::select(best.less(scores[column]), firsts[column] + F::splat(column as f32), index);
            best = scores[column].at_least(best);
        }
        (best, index)
    }
}
