//! How much larger than its collider a proxy is. More padding changes the tree less often, but makes more idle pairs.

use super::drift::drift_of;
use crate::math::{Aabb, Real, Vec3};

/// The margin on all sides, as a share of the longest side, and its greatest width in metres.
const MARGIN_SHARE: f32 = 0.1;
const WIDEST_MARGIN: f32 = 0.02;
/// A box reaches this many steps beyond the coming one, but no farther than this share of its longest side: the
/// first for a slow body, and the second for a fast one.
const AHEAD: [(f32, f32); 2] = [(8.0, 0.35), (2.0, 1.0)];
/// Boxes are cut off here, so that the areas of endless ones stay finite.
const FARTHEST: f32 = 1e12;

#[inline(always)]
fn margin(longest_side: f32) -> f32 {
    (MARGIN_SHARE * longest_side).at_most(WIDEST_MARGIN)
}

#[inline(always)]
fn reach_ahead(way: Vec3, longest_side: f32) -> Vec3 {
    let reach = |(steps, share): (f32, f32)| (way * steps).at_most(Vec3::splat(share * longest_side));
    reach(AHEAD[0]).at_least(reach(AHEAD[1]))
}

#[inline(always)]
pub(super) fn pad(bounds: &Aabb, displacement: Vec3, is_static: bool) -> Aabb {
    let mut padded = bounds.swept(displacement);
    if !is_static {
        let longest_side = bounds.size().largest();
        let has_drift = drift_of(bounds, displacement) != Vec3::ZERO;
        let ahead = if has_drift { Vec3::ZERO } else { reach_ahead(displacement.abs(), longest_side) };
        let ahead = Vec3::new(
            ahead.x.copysign(displacement.x),
            ahead.y.copysign(displacement.y),
            ahead.z.copysign(displacement.z),
        );
        padded = padded.swept(ahead).padded(margin(longest_side));
    }
    let cut = |corner: Vec3| corner.at_least(Vec3::splat(-FARTHEST)).at_most(Vec3::splat(FARTHEST));
    Aabb { lower: cut(padded.lower), upper: cut(padded.upper) }
}

/// Whether `pad` could have made a box.
pub(super) fn could_be_padded(bounds: &Aabb) -> bool {
    bounds.size().smallest() >= 0.0 && Aabb::around(Vec3::ZERO, Vec3::splat(FARTHEST)).contains(bounds)
}

/// Whether a padded box still covers the coming step, and is not much larger than a new one would be.
#[inline(always)]
pub(super) fn fits(padded: &Aabb, bounds: &Aabb, displacement: Vec3) -> bool {
    let size = bounds.size();
    let excess = padded.size() - size - displacement.abs() * 2.0 - reach_ahead(displacement.abs(), size.largest());
    padded.contains(&bounds.swept(displacement)) & (excess.largest() <= 5.0 * margin(size.largest()))
}
