//! Hides the ground that is under the piece's floor, as `seams` does.
//!
//! A crate that slides over a groove is about to meet the plane of its far side, at the rim. But the floor holds it
//! above that.

use super::spots::Spot;
use super::triangles::Triangles;
use super::visitor::{Vertices, Visitor};
use crate::math::Real;
use crate::simd::LANES;

/// Gives the floor's normal to each spot that would be hit, though its triangle stays under the piece along that.
#[inline(always)]
pub(super) fn hide_under(visitor: &Visitor, vertices: &Vertices, triangles: &Triangles, spots: &mut [Spot]) {
    // A tie goes to the one that is least in the way.
    let per_travel = visitor.flush * visitor.travel.inverse_or_zero();
    let turn = |spot: &Spot| spot.gap + spot.closing.at_least(0.0) * per_travel;
    let Some(&floor) = spots.iter().reduce(|a, b| if turn(b) < turn(a) { b } else { a }) else { return };
    let is_in_way = |spot: &Spot| (spot.gap < spot.closing) & (spot.normal != floor.normal);
    if floor.gap >= visitor.margin || !spots.iter().any(is_in_way) {
        return;
    }
    let (to_world, origin) = visitor.to_world;
    let (up, mut lowest) = (to_world.apply_transposed(floor.normal), f32::MAX);
    for vertex in 0..visitor.vertex_count {
        let (height, rise) = (vertices.place_of(vertex).dot(up), vertices.motion_of(vertex).dot(up));
        lowest = (height + (rise + floor.closing.at_least(0.0)).negative_part()).at_most(lowest);
    }
    let level = lowest - visitor.rounding - floor.gap + visitor.flush;
    for spot in spots.iter_mut().filter(|spot| is_in_way(spot)) {
        let [a, b, c] = triangles.batches()[spot.triangle as usize / LANES].corners(spot.triangle as usize % LANES);
        let top = a.dot(up).at_least(b.dot(up)).at_least(c.dot(up));
        if top <= level {
            let core = to_world.apply_transposed(spot.position + spot.normal * spot.rounding - origin);
            spot.position += (spot.normal - floor.normal) * spot.rounding;
            spot.gap = (core.dot(up) - spot.rounding - top).at_least(spot.gap);
            (spot.normal, spot.closing) = (floor.normal, -visitor.motion_at(core).dot(up));
        }
    }
}
