//! The visitor's sides on the ground's peaks: the corners that a ridge leads up to.

use super::spots::{Approach, Spots};
use super::triangles::Batch;
use super::visitor::{FaceSet, Vertices, Visitor, members};
use crate::collide::clip::{STEEPEST, VERTEX_OF_A, vertex_id};
use crate::geometry::Crease;
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Part};

/// Whether each triangle's creases let a normal lean to `up`, give or take a slope.
#[inline(always)]
fn allows<F: Lanes>((batch, part): (&Batch, Part<F>), up: Vector<F>, slack: f32) -> F::Mask {
    let height = part.get(&batch.plane.normal).dot(up);
    let mut is_allowed = F::splat(STEEPEST as f32).less(height);
    for side in &batch.sides {
        let most = part.get(&side.lean) * height + F::splat(slack);
        is_allowed = is_allowed & part.get(&side.wall.normal).dot(up).less(most);
    }
    is_allowed
}

/// `up` itself where the creases allow that, and otherwise the triangle's normal.
#[inline(always)]
fn normal<F: Lanes>(at: (&Batch, Part<F>), up: Vector<F>) -> Vector<F> {
    Vector::select(allows(at, up, Crease::TOLERANCE as f32), up, at.1.get(&at.0.plane.normal))
}

/// Each triangle's highest corner along `up`, if that has a ridge which `up` leans over by no more than it may. At a
/// saddle, that is as much as any one triangle can say for a peak.
#[inline(always)]
fn peak<F: Lanes>((batch, part): (&Batch, Part<F>), up: Vector<F>, slack: f32) -> (F::Mask, Vector<F>) {
    let (height, mut vouches) = (part.get(&batch.plane.normal).dot(up), [F::one().less(F::zero()); 3]);
    for (vouches, side) in vouches.iter_mut().zip(&batch.sides) {
        let (lean, most) = (part.get(&side.wall.normal).dot(up), part.get(&side.lean));
        *vouches = F::zero().less(most) & F::splat(-slack).less(lean) & lean.less(most * height + F::splat(slack));
    }
    let (mut top, mut is_peak) = (part.get(&batch.sides[0].corner), vouches[0] | vouches[2]);
    let mut highest = top.dot(up);
    for index in 1..3 {
        let corner = part.get(&batch.sides[index].corner);
        let is_higher = highest.less(corner.dot(up));
        (top, highest) = (Vector::select(is_higher, corner, top), corner.dot(up).at_least(highest));
        is_peak = is_higher & (vouches[index] | vouches[index - 1]) | !is_higher & is_peak;
    }
    (is_peak & F::splat(STEEPEST as f32).less(height), top)
}

#[inline(always)]
pub(super) fn under_faces<F: Lanes>(
    visitor: &Visitor,
    vertices: &Vertices,
    batch: &Batch,
    faces: FaceSet,
    tolerance: F,
    spots: &mut Spots,
) {
    for face in members(faces as u64).chain(members((faces >> 64) as u64).map(|face| face + 64)) {
        let (outward, corners) = visitor.face(face);
        let (up, start) = (Vector::<F>::broadcast(-outward), Vector::broadcast(vertices.place_of(corners[0])));
        for part in Part::<F>::all() {
            let (is_peak, peak) = peak((batch, part), up, visitor.slack);
            let gap = (start - peak).dot(up);
            let (point, motion) = (peak + up * gap, visitor.motion_at(peak));
            let approach = Approach::new(point, up, gap, motion);
            let is_near = is_peak & visitor.may_close(gap, approach.closing);
            if batch.lanes(part, is_near) == 0 {
                continue;
            }
            // The point of the face that comes down on the peak.
            let (meeting, inward) =
                (peak - motion * approach.time(), if visitor.is_mirrored() { -outward } else { outward });
            let (mut outside, mut from) = ([F::splat(f32::MIN); 2], vertices.place_of(corners[corners.len() - 1]));
            for &to in corners {
                let to = vertices.place_of(to);
                let wall = (to - from).cross(inward);
                let offset = F::splat(wall.dot(from)) + tolerance * F::splat(wall.abs().largest());
                for (outside, point) in outside.iter_mut().zip([point, meeting]) {
                    *outside = (point.dot(Vector::broadcast(wall)) - offset).at_least(*outside);
                }
                from = to;
            }
            let is_now = outside[0].less(F::zero()) & approach.counts_now(visitor);
            let is_wanted = is_near & (is_now | outside[1].less(F::zero()) & approach.is_hit());
            if batch.lanes(part, is_wanted) != 0 {
                let point = Vector::select(is_now, point, meeting + up * (start - meeting).dot(up));
                let approach = Approach::new(point, normal((batch, part), up), gap, motion);
                spots.add((batch, part), is_wanted, &approach, vertex_id(face, VERTEX_OF_A));
            }
        }
    }
}

/// For a capsule.
#[inline(always)]
pub(super) fn under_segment<F: Lanes>(visitor: &Visitor, vertices: &Vertices, batch: &Batch, spots: &mut Spots) {
    let (from, way) = (vertices.place_of(0), vertices.place_of(1) - vertices.place_of(0));
    let per_way = way * way.length_squared().inverse_or_zero();
    let segment = [Vector::<F>::broadcast(from), Vector::broadcast(way), Vector::broadcast(per_way)];
    for (side, number) in batch.sides.iter().zip(0..) {
        for part in Part::<F>::all() {
            let corner = part.get(&side.corner);
            let (mut is_amid, mut approach) = over(visitor, segment, corner, Vector::zero());
            if batch.lanes(part, visitor.may_close(approach.gap, approach.closing)) == 0 {
                continue;
            }
            let is_near = visitor.may_close(approach.gap, approach.closing);
            let is_later = approach.is_hit() & !(is_amid & approach.counts_now(visitor));
            if batch.lanes(part, is_later) != 0 {
                let way = visitor.motion_at(approach.point) * F::select(is_later, approach.time(), F::zero());
                let (is_then_amid, then) = over(visitor, segment, corner, way);
                is_amid = is_later & is_then_amid | !is_later & is_amid;
                approach = Approach::select(is_later, &then, &approach);
            }
            let Approach { point, normal: up, gap, .. } = approach;
            let (is_peak, top) = peak((batch, part), up, visitor.slack);
            let is_wanted = is_near & is_amid & is_peak & (top - corner).dot(up).less(F::splat(1e-6));
            if batch.lanes(part, is_wanted) != 0 {
                let approach = Approach::new(point, normal((batch, part), up), gap, visitor.motion_at(point));
                spots.add((batch, part), is_wanted, &approach, vertex_id(number, VERTEX_OF_A));
            }
        }
    }
}

/// The nearest point of a segment to a peak once it has gone `way`, and whether that is between its ends. The segment is
/// its start, its length as a vector, and that over its square.
#[inline(always)]
fn over<F: Lanes>(
    visitor: &Visitor,
    [from, along, per_along]: [Vector<F>; 3],
    peak: Vector<F>,
    way: Vector<F>,
) -> (F::Mask, Approach<F>) {
    let share = (peak - way - from).dot(per_along);
    let point = from + along * share;
    let up = (point + way - peak).normalized();
    let gap = (point - peak).dot(up) - F::splat(visitor.rounding);
    (F::zero().less(share) & share.less(F::one()), Approach::new(point, up, gap, visitor.motion_at(point)))
}
