//! The closest features of two cores, by GJK (Gilbert, Johnson and Keerthi 1988) toward a target that is kept outside.
//!
//! Each support plane shows how far the origin is at most inside the difference of the cores. The target is put just
//! beyond the nearest such plane, so the simplex never encloses it, and an overlap needs no method of its own. The
//! search then walks over the surface to the way out that is nearest to its first guess.

use super::cores::{Cores, Placement, ROUNDING};
use crate::math::{Real, Vector};
use crate::simd::Lanes;

/// How far the target is kept outside, as a share of the pair's extent. A normal is good to rounding over this.
const CLEARANCE: f32 = 1e-3;
/// A pair that has moved by a step takes two to four.
const MOST_ITERATIONS: usize = 14;

/// A point of A minus a point of B.
#[derive(Clone, Copy)]
struct Vertex<F> {
    point: Vector<F>,
    on_a: Vector<F>,
    numbers: [F; 2],
}

impl<F: Real> Vertex<F> {
    #[inline(always)]
    fn select(mask: F::Mask, yes: &Self, no: &Self) -> Self {
        Vertex {
            point: Vector::select(mask, yes.point, no.point),
            on_a: Vector::select(mask, yes.on_a, no.on_a),
            numbers: [F::select(mask, yes.numbers[0], no.numbers[0]), F::select(mask, yes.numbers[1], no.numbers[1])],
        }
    }
}

/// In A's frame.
pub(super) struct Closest<F: Real> {
    pub normal: Vector<F>,
    pub on_a: Vector<F>,
    /// Between the closest points of the cores, and between their support planes. The second is never the greater.
    pub gap: F,
    pub bound: F,
    pub numbers: [[F; 2]; 3],
    /// Whether the search ended, and with a normal that does not depend on its guess. Between corners or parallel edges
    /// that touch, it would.
    pub is_sure: F::Mask,
}

/// The nearest point of the three triangles between a new vertex and the sides of the old simplex.
struct Nearest<F: Real> {
    /// From the target.
    offset: Vector<F>,
    /// Its distance, less a bias that lets a face win a tie with its own edge.
    score: F,
    /// The shares of the two old vertices that stay, in their order.
    shares: [F; 2],
    /// Whether those start at the second, or at the third.
    starts_at: [F::Mask; 2],
    is_on_face: F::Mask,
}

#[inline(always)]
pub(super) fn closest<F: Lanes>(
    cores: &Cores<F>,
    b_in_a: &Placement<F>,
    guess: Vector<F>,
    numbers: [[F; 2]; 3],
) -> Closest<F> {
    let (zero, tolerance) = (F::zero(), cores.terms.extent * F::splat(ROUNDING));
    let clearance = cores.terms.extent * F::splat(CLEARANCE);
    let clearance =
        F::select(zero.less(cores.rounding()), clearance.at_most(cores.rounding() * F::splat(0.5)), clearance);
    let mut simplex = [Vertex { point: guess, on_a: guess, numbers: [zero; 2] }; 3];
    for (vertex, [first, second]) in simplex.iter_mut().zip(numbers) {
        let ((on_a, first), (on_b, second)) = (cores.vertex(0, first), cores.vertex(1, second));
        *vertex = Vertex { point: on_a - b_in_a.apply(on_b), on_a, numbers: [first, second] };
    }
    let (mut normal, mut lift, mut target) = (guess, F::splat(f32::MAX), Vector::splat(F::splat(1e15)));
    let (mut width, mut score, mut shares, mut depth) = (lift, lift, [zero; 2], zero);
    let (mut is_active, mut is_on_face) = (zero.less(F::one()), F::one().less(zero));
    for _ in 0..MOST_ITERATIONS {
        let (on_a, first) = cores.support(0, normal, F::bits(is_active));
        let (on_b, second) = cores.support(1, b_in_a.rotation.apply_transposed(-normal), F::bits(is_active));
        let new = Vertex { point: on_a - b_in_a.apply(on_b), on_a, numbers: [first, second] };
        depth = F::select(is_active, new.point.dot(normal), depth);

        let shorter = (depth + clearance).at_least(zero);
        let is_far = (clearance * clearance * F::splat(0.25)).less((normal * shorter - target).length_squared());
        let moves = is_active & shorter.less(lift) & (is_far | shorter.less_or_equal(zero));
        is_active = is_active & (moves | tolerance.less(width - (target.dot(normal) - depth)));
        if F::bits(is_active) == 0 {
            break;
        }
        (lift, target) = (F::select(moves, shorter, lift), Vector::select(moves, normal * shorter, target));

        let nearest =
            nearest_on_fan(new.point, [simplex[0].point, simplex[1].point, simplex[2].point], target, tolerance);
        // Otherwise rounding has stopped the progress.
        is_active = is_active & (moves | nearest.score.less(score));
        let ([a, b, c], [from_b, from_c]) = (&simplex, nearest.starts_at);
        let kept = [
            Vertex::select(from_c, c, &Vertex::select(from_b, b, a)),
            Vertex::select(from_c, a, &Vertex::select(from_b, c, b)),
        ];
        simplex = [
            Vertex::select(is_active, &new, a),
            Vertex::select(is_active, &kept[0], b),
            Vertex::select(is_active, &kept[1], c),
        ];
        is_on_face = is_active & nearest.is_on_face | !is_active & is_on_face;
        let length = nearest.offset.length();
        normal = Vector::select(is_active, nearest.offset * -length.inverse_or_zero(), normal);
        (width, score) = (F::select(is_active, length, width), F::select(is_active, nearest.score, score));
        shares =
            [F::select(is_active, nearest.shares[0], shares[0]), F::select(is_active, nearest.shares[1], shares[1])];
        if F::bits(is_active) == 0 {
            break;
        }
    }
    let [a, b, c] = simplex;
    Closest {
        normal,
        on_a: a.on_a + (b.on_a - a.on_a) * shares[0] + (c.on_a - a.on_a) * shares[1],
        gap: width - target.dot(normal),
        bound: -depth,
        numbers: [a.numbers, b.numbers, c.numbers],
        is_sure: !is_active & F::splat(0.5).less(normal.length_squared()) & (is_on_face | lift.less_or_equal(zero)),
    }
}

#[inline(always)]
fn nearest_on_fan<F: Real>(apex: Vector<F>, old: [Vector<F>; 3], target: Vector<F>, bias: F) -> Nearest<F> {
    let (zero, offset) = (F::zero(), apex - target);
    let edges = [old[0] - apex, old[1] - apex, old[2] - apex];
    let moments = [offset.cross(edges[0]), offset.cross(edges[1]), offset.cross(edges[2])];
    let squares = [edges[0].length_squared(), edges[1].length_squared(), edges[2].length_squared()];
    let never = F::one().less(zero);
    let mut best =
        Nearest { offset, score: F::splat(f32::MAX), shares: [zero; 2], starts_at: [never; 2], is_on_face: never };
    for (first, second) in [(0, 1), (1, 2), (2, 0)] {
        let (edge, per_square) = (edges[first], squares[first].inverse_or_zero());
        let along = -offset.dot(edge) * per_square;
        // Cross products keep the result square to the edge, however near the target is.
        let (is_amid, along) = (zero.less(along) & along.less(F::one()), along.within(zero, F::one()));
        let to_edge = Vector::select(is_amid, edge.cross(moments[first]) * per_square, offset + edge * along);

        let area = edge.cross(edges[second]);
        let per_area = area.length_squared().inverse_or_zero();
        let shares = [-moments[second].dot(area) * per_area, moments[first].dot(area) * per_area];
        let is_over = F::splat(-ROUNDING).less(shares[0].at_most(shares[1]).at_most(F::one() - shares[0] - shares[1]))
            & (squares[first] * squares[second] * F::splat(1e-9)).less(area.length_squared())
            & zero.less(per_area);
        let nearest = Vector::select(is_over, area * (offset.dot(area) * per_area), to_edge);
        let score = nearest.length() - F::select(is_over, bias, zero);

        let is_better = score.less(best.score);
        best.offset = Vector::select(is_better, nearest, best.offset);
        best.score = score.at_most(best.score);
        best.shares = [
            F::select(is_better, F::select(is_over, shares[0], along), best.shares[0]),
            F::select(is_better, F::select(is_over, shares[1], zero), best.shares[1]),
        ];
        best.is_on_face = is_better & is_over | !is_better & best.is_on_face;
        if first > 0 {
            best.starts_at[first - 1] = is_better;
        }
    }
    best
}
