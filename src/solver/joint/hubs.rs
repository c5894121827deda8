//! Each joint is a spring on its own effective mass. Many on one light body, such as the hub of a carousel, are
//! together stiffer than an iteration bears, and shake ever harder at any level of effort. So they share what it does
//! bear.

use super::Joints;
use crate::math::Real;
use crate::memory::refill;
use crate::simd::{LANES, Pack};
use crate::solver::schedule::Softness;
use std::array::from_fn;

/// A body bears the two joints of a link in a chain, or any number whose effective masses add up to this many times its
/// own. In a linear model of 2,000 trees with hubs, the substep was unstable in 364 without this rule. With 2 masses it
/// was in 39, with 1.5 in one, and with 1.2 in none.
const BEARABLE_JOINTS: f32 = 2.0;
const BEARABLE_MASSES: f32 = 1.2;

impl Joints {
    /// Turns each batch's `crowding` from whether a joint counts into how much softer it is.
    pub(super) fn soften_hubs(&mut self, rows: usize, softness: &Softness) {
        refill(&mut self.hubs, rows, [0.0; 2]);
        for batch in &self.batches {
            let [a, b] = batch.masses.each_ref().map(|inverse| &inverse.linear.y.0);
            let mass: [f32; LANES] = from_fn(|lane| batch.crowding.0[lane] * (a[lane] + b[lane]).inverse_or_zero());
            for (rows, inverse) in batch.plan.rows.iter().zip([a, b]) {
                for lane in 0..LANES {
                    let sum = &mut self.hubs[rows[lane] as usize];
                    *sum = [sum[0] + batch.crowding.0[lane], sum[1] + mass[lane] * inverse[lane]];
                }
            }
        }
        let excess = |[count, masses]: [f32; 2]| (count / BEARABLE_JOINTS).at_most(masses / BEARABLE_MASSES);
        for batch in &mut self.batches {
            let [a, b] = batch.plan.rows.map(|rows| rows.map(|row| excess(self.hubs[row as usize])));
            let crowding = from_fn(|lane| (batch.crowding.0[lane] * a[lane].at_least(b[lane])).at_least(1.0));
            let leaked = crowding.map(|crowding| softness.impulse_scale * crowding);
            batch.crowding = Pack(crowding);
            batch.impulse_scale = Pack(leaked.map(|leaked| leaked / (softness.mass_scale + leaked)));
        }
    }
}
