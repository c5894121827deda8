//! Each joint is a spring on its own effective mass. Many on one light body, such as the hub of a carousel, are
//! together stiffer than an iteration bears, and shake ever harder at any level of effort. So they share what it does
//! bear.

use super::{JointBatch, Joints};
use crate::jobs::{Shared, forks};
use crate::math::{Sym3, Vector};
use crate::memory::refill;
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::crowding::{add_springs, crowds};
use crate::solver::schedule::Softness;

/// A body bears the two joints of a link in a chain, or any number whose effective masses add up to this many times its
/// own. In a linear model of 2,000 trees with hubs, the substep was unstable in 364 without this rule. With 1.5 masses
/// it was in one, and with 1.2 in none.
const BEARABLE_JOINTS: f32 = 2.0;
const BEARABLE_MASSES: f32 = 1.2;

impl Joints {
    /// Turns each batch's `crowding` from whether a joint counts into how much softer it is.
    pub(super) fn soften_hubs(&mut self, rows: usize, schedule: &Schedule) {
        if self.batches.is_empty() {
            return;
        }
        refill(&mut self.hubs, rows, Pack::ZERO);
        schedule.by_colour(&mut self.batches, Count { sums: Shared::new(&mut self.hubs) });
        schedule.each(&mut self.batches, Soften { sums: &self.hubs, softness: schedule.locks });
    }
}

struct Count<'a> {
    sums: Shared<'a, Pack>,
}

forks!(Count<'_> { sums });

impl Pass<JointBatch> for Count<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (counts, [a, b]) = (part.get(&batch.crowding), &batch.masses);
        let mass = counts * (part.get(&a.linear.y) + part.get(&b.linear.y)).inverse_or_zero();
        // A joint counts in every direction.
        let directions = Sym3::from_diagonal(Vector::splat(counts));
        add_springs(part, &mut self.sums, (&batch.plan.rows, &batch.masses), directions, mass);
    }
}

#[derive(Clone, Copy)]
struct Soften<'a> {
    sums: &'a [Pack],
    softness: Softness,
}

impl Pass<JointBatch> for Soften<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let mut excess = F::zero();
        for crowd in crowds(part, self.sums, &batch.plan.rows, Vector::new(F::one(), F::zero(), F::zero())) {
            let joints = crowd.springs / F::splat(BEARABLE_JOINTS);
            excess = excess.at_least(joints.at_most(crowd.masses / F::splat(BEARABLE_MASSES)));
        }
        let crowding = (part.get(&batch.crowding) * excess).at_least(F::one());
        let leaked = F::splat(self.softness.impulse_scale) * crowding;
        part.set(&mut batch.crowding, crowding);
        part.set(&mut batch.impulse_scale, leaked / (F::splat(self.softness.mass_scale) + leaked));
    }
}
