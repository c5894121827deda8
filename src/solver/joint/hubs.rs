//! Each joint is a spring on its own effective mass. Many on one light body, such as the hub of a carousel, are
//! together stiffer than an iteration bears, and shake ever harder at any level of effort. So they share what it does
//! bear.

use super::Joints;
use crate::math::Real;
use crate::simd::Pack;
use crate::solver::schedule::Softness;
use std::array::from_fn;

/// A body bears the two joints of a link in a chain, or any number whose effective masses add up to this many times its
/// own. In a linear model of 2,000 trees with hubs, the substep was unstable in 364 without this rule. With 1.5 masses
/// it was in one, and with 1.2 in none.
const BEARABLE_JOINTS: f32 = 2.0;
const BEARABLE_MASSES: f32 = 1.2;

impl Joints {
    /// Turns each batch's `crowding` from whether a joint counts into how much softer it is.
    pub(super) fn soften_hubs(&mut self, rows: usize, softness: &Softness) {
        self.hubs.begin(rows, BEARABLE_JOINTS, BEARABLE_MASSES);
        for batch in &self.batches {
            let [a, b] = batch.masses.each_ref().map(|inverse| &inverse.linear.y.0);
            let masses = from_fn(|lane| batch.crowding.0[lane] * (a[lane] + b[lane]).inverse_or_zero());
            self.hubs.add(&batch.plan.rows, &batch.masses, batch.crowding.0, masses);
        }
        for batch in &mut self.batches {
            let crowding =
                from_fn(|lane| (batch.crowding.0[lane] * self.hubs.excess(&batch.plan.rows, lane)).at_least(1.0));
            let leaked = crowding.map(|crowding| softness.impulse_scale * crowding);
            batch.crowding = Pack(crowding);
            batch.impulse_scale = Pack(leaked.map(|leaked| leaked / (softness.mass_scale + leaked)));
        }
    }
}
