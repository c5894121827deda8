//! Keeps iterations from feeding a vibration.
//!
//! Gauss-Seidel hands motion on from one contact to the next, always the same way round, and a warm start then pumps
//! that wave up. A row that answers only part of its shortfall hands on less, and settles at the same impulse.
//!
//! It is worst where many contacts push one light body the same way, as layers of crates do a board between them. They are
//! also together stiffer than an iteration bears, so they share what it does bear.

use super::prepare::HOVERING;
use super::{ContactBatch, Contacts};
use crate::api::SOLVER_AUTO;
use crate::jobs::{Shared, forks};
use crate::math::Sym3;
use crate::memory::refill;
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::crowding::{add_springs, crowds};
use crate::state::NO_POINT;

/// A body bears as many contacts along one line as a block in a square pyramid has. Beyond that, each is only as stiff as
/// if it had five others. It also bears any number whose effective masses add up to its own. These two are tuned: stacks
/// of pallets stood from 3 and 0.5 to 8 and 1.5, and walked at twice that.
const BEARABLE_CONTACTS: f32 = 8.0;
const BEARABLE_OTHERS: f32 = 5.0;
const BEARABLE_MASSES: f32 = 1.0;
/// The share of its slip that friction between two dynamic bodies answers in an iteration. It has no damper to calm it, and
/// at 1 large walls shear to and fro for ever. They did not from 0.25 to 0.6, but one loaded pyramid buzzed at 0.4.
const FRICTION_RELAXATION: f32 = 0.6;

impl Contacts {
    pub(super) fn soften_crowds(&mut self, repeats: &[Pack], rows: usize, schedule: &Schedule) {
        if self.count == 0 {
            return;
        }
        refill(&mut self.crowds, rows, Pack::ZERO);
        let batches = &mut self.storage[..self.count];
        schedule.by_colour(batches, Count { sums: Shared::new(&mut self.crowds), repeats });
        schedule.each(batches, Soften { sums: &self.crowds, relaxes: schedule.params.solver == SOLVER_AUTO });
    }
}

struct Count<'a> {
    sums: Shared<'a, Pack>,
    repeats: &'a [Pack],
}

forks!(Count<'_> { sums });

impl Pass<ContactBatch> for Count<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut ContactBatch, part: Part<F>) {
        let mut gap = F::splat(NO_POINT);
        for point in &batch.points[..batch.point_count] {
            gap = gap.at_most(part.get(&point.gap));
        }
        // One that hovers adds no stiffness, and those that repeat each other have shared theirs already.
        let height = gap.within(F::zero(), F::one()) * F::splat(1.0 / HOVERING);
        let mut share = F::one() / (F::one() + height * height);
        if let Some(repeats) = self.repeats.get(index) {
            share = share / part.get(repeats);
        }
        let mass = share * part.get(&batch.response.xx).inverse_or_zero();
        let directions = Sym3::outer(part.get(&batch.frame.normal), share);
        add_springs(part, &mut self.sums, (&batch.plan.rows, &batch.masses), directions, mass);
    }
}

#[derive(Clone, Copy)]
struct Soften<'a> {
    sums: &'a [Pack],
    /// The named solvers iterate as their papers do.
    relaxes: bool,
}

impl Pass<ContactBatch> for Soften<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut ContactBatch, part: Part<F>) {
        let mut excess = F::one();
        for crowd in crowds(part, self.sums, &batch.plan.rows, part.get(&batch.frame.normal)) {
            let others = (crowd.springs - F::one()) * F::splat(1.0 / BEARABLE_OTHERS);
            let by_count = others.at_most(crowd.springs - F::splat(BEARABLE_CONTACTS - 1.0));
            excess = excess.at_least(by_count.at_most(crowd.masses * F::splat(1.0 / BEARABLE_MASSES)));
        }
        let (impulse_scale, redundancy) = (part.get(&batch.impulse_scale), part.get(&batch.redundancy));
        part.set(&mut batch.impulse_scale, impulse_scale * excess / (F::one() + impulse_scale * (excess - F::one())));
        part.set(&mut batch.redundancy, redundancy * excess);
        let (share, is_inner) = (F::one() / excess, F::zero().less(part.get(&batch.masses[0].linear).largest()));
        let shares = [share, F::select(is_inner, share * F::splat(FRICTION_RELAXATION), share)];
        part.set(&mut batch.relaxations, if self.relaxes { shares } else { [F::one(); 2] });
    }
}
