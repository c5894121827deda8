//! The visitor's vertices on the ground's triangles.

use super::spots::{Approach, Spots};
use super::triangles::{Batch, Triangles};
use super::visitor::{Vertices, Visitor, members};
use crate::bvh::lanes_of;
use crate::collide::clip::{ABSENT, VERTEX_OF_B, vertex_id};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part};

/// Over a ridge, a triangle answers for this many times its half of the wedge, so that rounding leaves no gap between two.
/// From 2 on, it would reach over its neighbour.
const OVERLAP: f32 = 1.5;

/// Nothing on a fine curve, or if an edge may have gone through the ground, to a vertex that no triangle at hand is over.
#[inline(always)]
pub(super) fn find<F: Lanes>(
    visitor: &Visitor,
    vertices: &Vertices,
    triangles: &mut Triangles,
    spots: &mut Spots,
) -> Option<()> {
    let tolerance = F::splat(triangles.tolerance);
    for vertex in members(triangles.batches().iter().fold(0, |all, batch| all | batch.low)) {
        let (place, is_low) =
            (Vector::broadcast(vertices.place_of(vertex)), |batch: &Batch| batch.low >> vertex & 1 == 1);
        let mut nearest = ABSENT;
        for batch in triangles.batches_mut().iter_mut().filter(|batch| is_low(batch)) {
            let (mut distances, mut lanes) = (Pack::ZERO, 0);
            for part in Part::<F>::all() {
                let distance = measure(visitor, (batch, part), place, tolerance);
                part.set(&mut distances, distance);
                lanes |= batch.lanes(part, distance.less(F::splat(nearest)));
            }
            nearest = lanes_of(lanes).fold(nearest, |least, lane| distances.0[lane].at_most(least));
            batch.distance = distances;
        }
        let (motion, first) = (Vector::broadcast(vertices.motion_of(vertex)), spots.count());
        for batch in triangles.batches().iter().filter(|batch| is_low(batch)) {
            for part in Part::<F>::all() {
                let (is_wanted, approach) = meet(visitor, (batch, part), [place, motion], F::splat(nearest), tolerance);
                spots.add((batch, part), is_wanted, &approach, vertex_id(vertex, VERTEX_OF_B));
                let is_behind = part.get(&batch.plane).height(place).less(F::splat(-triangles.tolerance));
                if (visitor.rounding > 0.0 || nearest == ABSENT) && batch.lanes(part, is_behind) != 0 {
                    for edge in visitor.edges_of(vertex) {
                        let ends = [place, Vector::broadcast(vertices.place_of(edge.to))];
                        if batch.lanes(part, is_behind & pierces((batch, part), ends, tolerance)) != 0 {
                            return None;
                        }
                    }
                }
            }
        }
        spots.rank_from(first)?;
    }
    Some(())
}

/// How far a point is beside the space that a triangle answers for.
#[inline(always)]
fn beside<F: Lanes>((batch, part): (&Batch, Part<F>), point: Vector<F>) -> F {
    let wedge = part.get(&batch.plane).height(point).at_least(F::zero()) * F::splat(OVERLAP);
    let mut most = F::splat(f32::MIN);
    for side in &batch.sides {
        most = (part.get(&side.wall).height(point) - part.get(&side.lean) * wedge).at_least(most);
    }
    most
}

/// To a point, from the nearest point of a triangle.
#[inline(always)]
fn offset_from<F: Lanes>((batch, part): (&Batch, Part<F>), point: Vector<F>) -> Vector<F> {
    let (mut aside, mut least, plane) = (Vector::zero(), F::splat(f32::MAX), part.get(&batch.plane));
    for side in &batch.sides {
        let (wall, along) = (part.get(&side.wall), part.get(&side.along));
        let (outside, ahead) = (wall.height(point), along.dot(point - part.get(&side.corner)));
        let past = ahead - ahead.within(F::zero(), part.get(&side.length));
        let square = F::select(F::zero().less(outside), outside * outside + past * past, F::splat(f32::MAX));
        aside = Vector::select(square.less(least), wall.normal * outside + along * past, aside);
        least = square.at_most(least);
    }
    plane.normal * plane.height(point) + aside
}

/// How far a vertex is from each triangle that may be what is under it. It is `ABSENT` for the others.
#[inline(always)]
fn measure<F: Lanes>(visitor: &Visitor, at: (&Batch, Part<F>), place: Vector<F>, tolerance: F) -> F {
    let height = at.1.get(&at.0.plane).height(place);
    // Under a valley, the triangles' spaces part.
    let over = F::select((beside(at, place) + height.negative_part()).less(tolerance), height, F::splat(ABSENT));
    if visitor.rounding == 0.0 {
        return over;
    }
    F::select(F::zero().less(height), offset_from(at, place).length(), over)
}

/// A vertex with its motion, and the `nearest` that `measure` gave it.
#[inline(always)]
fn meet<F: Lanes>(
    visitor: &Visitor,
    at @ (batch, part): (&Batch, Part<F>),
    [place, motion]: [Vector<F>; 2],
    nearest: F,
    tolerance: F,
) -> (F::Mask, Approach<F>) {
    let (plane, rounding, distance) = (part.get(&batch.plane), F::splat(visitor.rounding), part.get(&batch.distance));
    let height = plane.height(place);
    let mut approach = Approach::new(place, plane.normal, height - rounding, motion);
    let (meeting, aside) = (place + motion * approach.time(), beside(at, place));
    // The nearest point of a whole surface is on no false edge, though at a saddle no one triangle can vouch for it.
    // Past the margin, a nearer triangle may have been sifted out.
    let is_nearest = distance.less_or_equal(nearest) & distance.less(rounding + F::splat(visitor.margin));
    let (is_under, later) = ((aside + height.negative_part()).less(tolerance) | is_nearest, beside(at, meeting));
    let is_met = approach.is_hit() & later.less(tolerance);
    // A plane beyond a ridge passes over the ground that the vertex is on, and one beyond a valley under it.
    let is_past_valley = nearest.less(height);
    let is_ahead = (F::zero().less(approach.gap) | is_past_valley) & beside(at, place + motion).less(tolerance);
    // A vertex that sags loads both sides of a valley. If that held for longer as it left than as it came, it would be
    // pushed on at each one.
    let pace = F::select(F::zero().less(approach.gap), approach.closing - approach.gap, approach.closing.abs());
    let is_beside = is_past_valley & aside.less(F::splat(visitor.margin)) & pace.less(F::splat(visitor.flush));
    let is_wanted = is_under & approach.counts_now(visitor) | is_met | is_ahead | is_beside;
    if visitor.rounding > 0.0 {
        // Over a ridge, a ball touches the edge and not the plane.
        let is_now = is_under & distance.less(rounding + F::splat(visitor.margin)) | !is_met;
        let (centre, aside) = (Vector::select(is_now, place, meeting), F::select(is_now, aside, later));
        // Within the tolerance, that would be an edge that is not there.
        let is_bent = (aside.less(F::zero()) | is_now & is_nearest & tolerance.less(aside)) & F::zero().less(height);
        let offset = offset_from(at, centre);
        let length = offset.length();
        let normal = Vector::select(is_bent, offset * length.inverse_or_zero(), plane.normal);
        let gap = F::select(is_bent, length + (place - centre).dot(normal), height) - rounding;
        approach = Approach::new(place, normal, gap, motion);
    }
    (is_wanted, approach)
}

/// Whether an edge whose first end is behind a triangle's plane goes through the triangle.
#[inline(always)]
fn pierces<F: Lanes>(at: (&Batch, Part<F>), [from, to]: [Vector<F>; 2], tolerance: F) -> F::Mask {
    let plane = at.1.get(&at.0.plane);
    let (low, high) = (plane.height(from), plane.height(to));
    F::zero().less(high) & beside(at, from + (to - from) * (low / (low - high))).less(tolerance)
}
