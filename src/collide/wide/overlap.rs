//! The corners of the region where two faces overlap, and the four of them that are kept.
//!
//! Everything is seen along the normal, which is z, from A's closest point.

use super::faces::Quad;
use crate::collide::clip::{ABSENT, CROSSING, STEEPEST, VERTEX_OF_A, VERTEX_OF_B, flat_cross};
use crate::math::{Real, Vector};

/// Where each side of the incident face enters and leaves the reference face, the corners of that, and the closest
/// point.
const CANDIDATES: usize = 13;
/// More than any scanned hull has vertices.
const NUMBERS: f32 = 128.0;

#[derive(Clone, Copy)]
pub(super) struct Spot<F> {
    /// On B's core.
    pub place: Vector<F>,
    /// Between the cores.
    pub gap: F,
    pub id: F,
}

impl<F: Real> Spot<F> {
    #[inline(always)]
    fn select(mask: F::Mask, yes: &Self, no: &Self) -> Self {
        let (gap, id) = (F::select(mask, yes.gap, no.gap), F::select(mask, yes.id, no.id));
        Spot { place: Vector::select(mask, yes.place, no.place), gap, id }
    }

    #[inline(always)]
    pub fn is_there(&self) -> F::Mask {
        self.gap.less(F::splat(ABSENT))
    }

    #[inline(always)]
    fn only_if(self, mask: F::Mask) -> Self {
        Spot { gap: F::select(mask, self.gap, F::splat(ABSENT)), ..self }
    }
}

pub(super) struct Overlap<F> {
    spots: [Spot<F>; CANDIDATES],
    /// Corners that are nearer to an edge than this count as on it.
    tolerance: F,
}

/// What bounds the points of an overlap. Gaps are between the cores.
pub(super) struct Limits<F> {
    pub closest: F,
    pub widest: F,
    pub rounding: F,
    pub tolerance: F,
}

#[inline(always)]
fn flat_square<F: Real>(vector: Vector<F>) -> F {
    vector.x * vector.x + vector.y * vector.y
}

/// A face, as planes through its sides and its own.
struct Prism<F> {
    corners: [Vector<F>; 4],
    /// Each side, turned so that its cross product with what is outside is positive, and the tolerance in those terms.
    sides: [(Vector<F>, F); 4],
    /// How z rises with x and y.
    slope: [F; 2],
    ids: [F; 4],
    numbers: [F; 4],
}

impl<F: Real> Prism<F> {
    /// The face of B where `is_b`, and otherwise that of A.
    #[inline(always)]
    fn new([a, b]: &[Quad<F>; 2], is_b: F::Mask, tolerance: F) -> Self {
        let (zero, normal) = (F::zero(), Vector::select(is_b, b.normal, a.normal));
        let kind = F::select(is_b, F::splat(VERTEX_OF_B as f32), F::splat(VERTEX_OF_A as f32));
        let (mut corners, mut ids, mut numbers) = (a.corners, [zero; 4], [zero; 4]);
        for corner in 0..4 {
            corners[corner] = Vector::select(is_b, b.corners[corner], a.corners[corner]);
            let number = F::select(is_b, b.numbers[corner], a.numbers[corner]);
            ids[corner] = number * F::splat(4.0) + kind;
            numbers[corner] = number * F::select(is_b, F::splat(4.0), F::splat(4.0 * NUMBERS));
        }
        let (turning, mut sides) = (F::select(is_b, F::one(), -F::one()), [(Vector::zero(), zero); 4]);
        for (index, side) in sides.iter_mut().enumerate() {
            let way = (corners[(index + 1) % 4] - corners[index]) * turning;
            *side = (way, tolerance * way.x.abs().at_least(way.y.abs()));
        }
        let per_z = turning * normal.z.abs().inverse_or_zero();
        Prism { corners, sides, slope: [normal.x * per_z, normal.y * per_z], ids, numbers }
    }

    #[inline(always)]
    fn outside(&self, side: usize, point: Vector<F>) -> F {
        flat_cross(self.sides[side].0, point - self.corners[side])
    }

    #[inline(always)]
    fn height_at(&self, point: Vector<F>) -> F {
        let start = self.corners[0];
        start.z + self.slope[0] * (point.x - start.x) + self.slope[1] * (point.y - start.y)
    }
}

impl<F: Real> Overlap<F> {
    /// With no more than the closest point.
    #[inline(always)]
    pub fn new(limits: &Limits<F>) -> Self {
        let closest =
            Spot { place: Vector::new(F::zero(), F::zero(), limits.closest), gap: limits.closest, id: F::zero() };
        let mut spots = [Spot { gap: F::splat(ABSENT), ..closest }; CANDIDATES];
        spots[CANDIDATES - 1] = closest;
        Overlap { spots, tolerance: limits.tolerance }
    }

    /// Cuts each side of one face to the other (Cyrus and Beck 1978), and adds the other's corners.
    #[inline(always)]
    pub fn clip(&mut self, quads: &[Quad<F>; 2], has_faces: F::Mask, limits: &Limits<F>) {
        let (zero, one, steepest) = (F::zero(), F::one(), F::splat(STEEPEST as f32));
        let alignments = [quads[0].normal.z, -quads[1].normal.z];
        // Either face gives the same points, so A keeps the job unless it is clearly the worse.
        let is_on_b = alignments[0].less(steepest) | (alignments[0] + F::splat(0.2)).less(alignments[1]);
        let (reference, incident) =
            (Prism::new(quads, is_on_b, self.tolerance), Prism::new(quads, !is_on_b, self.tolerance));
        let best = alignments[0].at_least(alignments[1]);
        let (has_reference, sign) = (has_faces & steepest.less_or_equal(best), F::select(is_on_b, -one, one));
        // Over a steep face, a capsule's side is nearer than it looks along the normal.
        let is_steep = best.less(F::splat(0.95)) & zero.less(limits.rounding);
        let widest =
            F::select(is_steep, limits.widest.at_most(limits.closest + limits.rounding * F::splat(0.1)), limits.widest);

        let mut heights = [[zero; 4]; 4];
        for (heights, &corner) in heights.iter_mut().zip(&incident.corners) {
            for (side, height) in heights.iter_mut().enumerate() {
                *height = reference.outside(side, corner);
            }
        }
        for edge in 0..4 {
            let (from, to) = (incident.corners[edge], incident.corners[(edge + 1) % 4]);
            let (mut is_in, mut is_cut) = (has_reference & zero.less((to - from).length_squared()), one.less(zero));
            let (mut shares, mut ids) = ([-one, F::splat(2.0)], [incident.ids[edge]; 2]);
            for (side, &start) in heights[edge].iter().enumerate() {
                let (end, allowance) = (heights[(edge + 1) % 4][side], reference.sides[side].1);
                let (enters, leaves, share) =
                    (allowance.less(start), allowance.less(end), (start / (start - end)).within(zero, one));
                let id = incident.numbers[edge] + reference.numbers[side] + F::splat(CROSSING as f32);
                let is_tighter = [enters & shares[0].less(share), leaves & share.less(shares[1])];
                for end in 0..2 {
                    (shares[end], ids[end]) =
                        (F::select(is_tighter[end], share, shares[end]), F::select(is_tighter[end], id, ids[end]));
                }
                (is_in, is_cut) = (is_in & !(enters & leaves), is_cut | leaves);
            }
            is_in = is_in & shares[0].less_or_equal(shares[1]);
            for (end, is_corner) in [is_in, is_in & is_cut].into_iter().enumerate() {
                let point = from + (to - from) * shares[end].within(zero, one);
                let below = reference.height_at(point);
                let (place, gap) =
                    (Vector { z: F::select(is_on_b, below, point.z), ..point }, (point.z - below) * sign);
                self.spots[4 * end + edge] = Spot { place, gap, id: ids[end] }.only_if(is_corner & gap.less(widest));
            }
        }
        let has_incident = has_reference & steepest.less_or_equal(alignments[0].at_most(alignments[1]));
        for (corner, &point) in reference.corners.iter().enumerate() {
            let mut is_in = has_incident;
            for side in 0..4 {
                is_in = is_in & incident.outside(side, point).less_or_equal(incident.sides[side].1);
            }
            let above = incident.height_at(point);
            let (place, gap) = (Vector { z: F::select(is_on_b, point.z, above), ..point }, (above - point.z) * sign);
            self.spots[8 + corner] = Spot { place, gap, id: reference.ids[corner] }.only_if(is_in & gap.less(widest));
        }
    }

    /// For two capsules that lie side by side, the ends of the stretch that they share. See `round::ends_alongside`.
    #[inline(always)]
    pub fn lay_alongside(&mut self, [a, b]: &[Quad<F>; 2], are_capsules: F::Mask, limits: &Limits<F>) {
        let ([start, end, ..], [from, to, ..]) = (a.corners, b.corners);
        let (first, second) = (end - start, to - from);
        let (square, alike) = (first.length_squared(), first.dot(second));
        let ends = [(from - start).dot(first) / square, (to - start).dot(first) / square];
        let shared = [ends[0].within(F::zero(), F::one()), ends[1].within(F::zero(), F::one())];
        let are_alongside = are_capsules
            & (F::splat(0.98) * square * second.length_squared()).less(alike * alike)
            & F::splat(1e-3).less((shared[1] - shared[0]).abs());
        for (index, along) in shared.into_iter().enumerate() {
            let place = from + second * ((along - ends[0]) / (ends[1] - ends[0]));
            let offset = place - (start + first * along);
            let spot = Spot { place, gap: offset.length(), id: F::splat(1.0 + index as f32) };
            // An end that has swung round to the side would push the wrong way.
            let is_over = (spot.gap * F::splat(0.95)).less_or_equal(offset.z) & spot.gap.less(limits.widest);
            self.spots[index] = Spot::select(are_alongside & is_over, &spot, &self.spots[index]);
        }
    }

    /// The deepest, and then in turn the one that is furthest from those before. Also whether any was left out.
    /// `tilting` is how far the step may bring one side of the patch down.
    #[inline(always)]
    pub fn keep_best(&mut self, tilting: F) -> ([Spot<F>; 4], F::Mask) {
        let ([corners @ .., closest], mut deepest) = (&mut self.spots, F::splat(ABSENT));
        for corner in corners.iter() {
            deepest = corner.gap.at_most(deepest);
        }
        let allowance = self.tolerance * F::splat(0.05);
        *closest = closest.only_if((closest.gap + allowance).less(deepest));
        deepest = closest.gap.at_most(deepest);

        let (mut first, repeat) = (self.spots[CANDIDATES - 1], self.tolerance * self.tolerance * F::splat(9.0));
        let (mut worths, mut distances) = ([F::zero(); CANDIDATES], [F::splat(f32::MAX); CANDIDATES]);
        for (index, (spot, worth)) in self.spots.iter().zip(&mut worths).enumerate().rev() {
            first = Spot::select(spot.gap.less_or_equal(deepest + allowance), spot, &first);
            // Tipping brings a point down in proportion to its distance. A vertex stays while the crossings come and
            // go.
            let weight = tilting / (tilting + (spot.gap - deepest));
            *worth =
                F::select(spot.is_there(), weight * weight * F::splat(if index < 4 { 1.1 } else { 1.0 }), F::zero());
        }
        let mut furthest = Furthest { spots: &self.spots, worths: &worths, distances: &mut distances, repeat };
        let second = furthest.after(&first, &first).0;
        let third = furthest.after(&second, &first).0;
        let fourth = furthest.after(&third, &first).0;
        let has_more = furthest.after(&fourth, &first).1;
        ([first, second, third, fourth], has_more)
    }
}

/// Picks spots one by one.
struct Furthest<'a, F> {
    spots: &'a [Spot<F>; CANDIDATES],
    worths: &'a [F; CANDIDATES],
    /// The square of each one's distance from the nearest that was picked, and that under which it only repeats it.
    distances: &'a mut [F; CANDIDATES],
    repeat: F,
}

impl<F: Real> Furthest<'_, F> {
    /// The next spot, and whether there is one. An absent one has the place of `first`.
    #[inline(always)]
    fn after(&mut self, last: &Spot<F>, first: &Spot<F>) -> (Spot<F>, F::Mask) {
        let (mut next, mut best) = (Spot { gap: F::splat(ABSENT), ..*first }, F::zero());
        for ((spot, distance), &worth) in self.spots.iter().zip(&mut *self.distances).zip(self.worths) {
            *distance = flat_square(spot.place - last.place).at_most(*distance);
            let score = F::select(self.repeat.less(*distance), *distance * worth, F::zero());
            next = Spot::select(best.less(score), spot, &next);
            best = (score * F::splat(1.02)).at_least(best);
        }
        (next, F::zero().less(best))
    }
}
