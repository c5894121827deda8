//! The visitor's edges across the ground's ridges.

use super::peaks;
use super::spots::{Approach, PARALLEL, Spots};
use super::triangles::{Batch, Side, Triangles};
use super::visitor::{FaceSet, Vertices, Visitor, members};
use crate::collide::clip::{CROSSING, edge_id};
use crate::math::Vector;
use crate::simd::{Lanes, Part};

/// Also finds the spots on the peaks that ridges lead to.
#[inline(always)]
pub(super) fn find<F: Lanes>(visitor: &Visitor, vertices: &Vertices, triangles: &Triangles, spots: &mut Spots) {
    let tolerance = F::splat(triangles.tolerance);
    for batch in triangles.batches().iter().filter(|batch| batch.near != 0) {
        let (mut faces, mut ridges): (FaceSet, _) = (0, 0);
        for part in Part::<F>::all() {
            let [a, b, c] = &batch.sides;
            ridges |= batch.lanes(part, F::zero().less(part.get(&a.lean) + part.get(&b.lean) + part.get(&c.lean)));
        }
        for vertex in members(if ridges == 0 { 0 } else { batch.near }) {
            for edge in
                visitor.edges_of(vertex).iter().filter(|edge| edge.to > vertex || batch.near >> edge.to & 1 == 0)
            {
                let (from, to) = (vertices.place_of(vertex), vertices.place_of(edge.to));
                let (ends, length) = ([Vector::broadcast(from), Vector::broadcast(to - from)], (to - from).length());
                let mut sides = 0;
                for (number, side) in batch.sides.iter().enumerate() {
                    for part in Part::<F>::all() {
                        let may_cross = may_cross(visitor, (batch, part), side, (ends, length));
                        sides |= u64::from(batch.lanes(part, may_cross) != 0) << number;
                    }
                }
                for number in members(sides) {
                    let (side, id) =
                        (&batch.sides[number as usize % 3], (edge_id(vertex, edge.to) << 4) + (number << 2));
                    for part in Part::<F>::all() {
                        let (is_wanted, approach) = cross(visitor, (batch, part), side, ends, tolerance);
                        let may_cross = may_cross(visitor, (batch, part), side, (ends, length));
                        spots.add((batch, part), is_wanted & may_cross, &approach, id + CROSSING);
                    }
                }
                faces |= 1 << (edge.faces[0] % FaceSet::BITS) | 1 << (edge.faces[1] % FaceSet::BITS);
            }
        }
        if visitor.rounding == 0.0 {
            peaks::under_faces::<F>(visitor, vertices, batch, faces, tolerance, spots);
        } else if faces != 0 {
            peaks::under_segment::<F>(visitor, vertices, batch, spots);
        }
    }
}

/// The run and the rise of an edge, seen along a ridge, and how far it falls as it goes outward.
#[inline(always)]
fn slope<F: Lanes>((batch, part): (&Batch, Part<F>), side: &Side, way: Vector<F>) -> [F; 3] {
    let (run, rise) = (part.get(&side.wall.normal).dot(way), part.get(&batch.plane.normal).dot(way));
    [run, rise, F::select(run.less(F::zero()), rise, -rise)]
}

/// An edge that falls more steeply than the ridge's lean is the neighbour's, and one that rises is lowest elsewhere. The
/// edge is its start and its length, as a vector and in metres.
#[inline(always)]
fn may_cross<F: Lanes>(
    visitor: &Visitor,
    at @ (_, part): (&Batch, Part<F>),
    side: &Side,
    ([from, way], length): ([Vector<F>; 2], f32),
) -> F::Mask {
    let ([run, _, fall], lean) = (slope(at, side, way), part.get(&side.lean));
    let aside = (part.get(&side.wall).height(from) + run * F::splat(0.5)).abs() - run.abs() * F::splat(0.5);
    F::zero().less(lean)
        & F::splat(-visitor.slack * length).less(fall)
        & fall.less_or_equal(lean * run.abs())
        & F::splat(PARALLEL * length).less(run.abs())
        & aside.less(F::splat(visitor.travel + visitor.margin) + lean * F::splat(visitor.rounding))
}

/// Seen along the ridge, the edge is a segment over a point.
#[inline(always)]
fn cross<F: Lanes>(
    visitor: &Visitor,
    at @ (batch, part): (&Batch, Part<F>),
    side: &Side,
    [from, way]: [Vector<F>; 2],
    tolerance: F,
) -> (F::Mask, Approach<F>) {
    let (plane, wall, zero, [run, rise, fall]) =
        (part.get(&batch.plane), part.get(&side.wall), F::zero(), slope(at, side, way));
    let (lean, outside, height) = (fall.at_least(zero) / run.abs(), wall.height(from), plane.height(from));
    let (per_run, secant) = (F::one() / (run - lean * rise), (F::one() + lean * lean).sqrt());
    let share = (lean * height - outside) * per_run;
    let (point, normal) = (from + way * share, (plane.normal + wall.normal * lean) * (F::one() / secant));
    let motion = visitor.motion_at(point);
    let mut approach =
        Approach::new(point, normal, (height + rise * share) * secant - F::splat(visitor.rounding), motion);

    let time = approach.time();
    let later = share + (lean * plane.normal.dot(motion) - wall.normal.dot(motion)) * per_run * time;
    let meeting = from + way * later;
    let is_now = are_crossed((side, part), share, point, tolerance) & approach.counts_now(visitor);
    let is_met = are_crossed((side, part), later, meeting + motion * time, tolerance);
    approach.point = Vector::select(is_now, point, meeting);
    ((is_now | is_met) & visitor.may_close(approach.gap, approach.closing), approach)
}

/// Whether a point that is this share of the way along an edge is on it, and between the ends of the ridge.
#[inline(always)]
fn are_crossed<F: Lanes>((side, part): (&Side, Part<F>), share: F, point: Vector<F>, tolerance: F) -> F::Mask {
    let ahead = part.get(&side.along).dot(point - part.get(&side.corner));
    let is_on_ridge = (-tolerance).less(ahead) & ahead.less(part.get(&side.length) + tolerance);
    F::zero().less(share) & share.less(F::one()) & is_on_ridge
}
