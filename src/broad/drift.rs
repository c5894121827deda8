//! Only relative motion brings bodies together. A fast body's box is long, and overlaps those of all that fly with it.
//!
//! So such a box also has a *drift*: the motion that it was stretched by. Two boxes then pair only if they meet at one
//! time.

use crate::math::{Aabb, Real, Vec3};

/// A box has a drift if it moves by this share of its longest side in a step. From about there it is made anew in most
/// steps anyway.
const FAST_SHARE: f32 = 0.25;

#[inline(always)]
pub(super) fn drift_of(bounds: &Aabb, displacement: Vec3) -> Vec3 {
    if displacement.abs().largest() > FAST_SHARE * bounds.size().largest() { displacement } else { Vec3::ZERO }
}

/// Whether two boxes meet within the step.
#[inline(always)]
pub(super) fn meet(a: (&Aabb, Vec3), b: (&Aabb, Vec3)) -> bool {
    let is_still = (a.1.abs() + b.1.abs()).largest() == 0.0;
    a.0.overlaps(b.0) && (is_still || meet_in_flight(a, b))
}

/// The slab test on their relative motion.
#[inline]
fn meet_in_flight((a, a_drift): (&Aabb, Vec3), (b, b_drift): (&Aabb, Vec3)) -> bool {
    let start = |bounds: &Aabb, drift: Vec3| Aabb {
        lower: bounds.lower - drift.negative_part(),
        upper: bounds.upper - drift.at_least(Vec3::ZERO),
    };
    let rounding =
        a.lower.at_least(b.lower).abs().at_least(a.upper.at_most(b.upper).abs()) + a_drift.abs() + b_drift.abs();
    let (a, b, rounding, way) =
        (start(a, a_drift), start(b, b_drift), rounding * (4.0 * f32::EPSILON), b_drift - a_drift);
    // How far the second must move along each axis, at least and at most.
    let (least, most) = (a.lower - b.upper - rounding, a.upper - b.lower + rounding);
    let (mut enter, mut leave) = (0.0, 1.0);
    for axis in 0..3 {
        if way[axis] != 0.0 {
            let (first, second) = (least[axis] / way[axis], most[axis] / way[axis]);
            (enter, leave) = (first.at_most(second).at_least(enter), first.at_least(second).at_most(leave));
        } else if least[axis] > 0.0 || most[axis] < 0.0 {
            return false;
        }
    }
    enter <= leave
}
