//! What a solve has spent, and the best that it has found.

use super::{Iterate, Residual, System};
use crate::solver::method::trace::Trace;

/// How a solve of one island ended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SolveResult {
    pub iterations: u32,
    pub residual: Residual,
    pub factorizations: u32,
    pub over_budget: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub outcome: SolveResult,
    /// The residual of the iterate last offered. `outcome` has that of the one kept.
    pub latest: Residual,
    pub trace: Trace,
    /// Along the tangents that the problem came with.
    pub kept: Iterate,
    keep_best: bool,
    /// In row updates: the cost of one row in one PGS iteration.
    work_left: u64,
}

impl Progress {
    pub fn begin(&mut self, system: &System, iterate: &Iterate, budget: u64, keep_best: bool) {
        self.latest = system.residual(iterate);
        self.outcome = SolveResult { residual: self.latest, ..SolveResult::default() };
        (self.keep_best, self.work_left) = (keep_best, budget);
        self.keep(system, iterate);
    }

    pub fn work_left(&self) -> u64 {
        self.work_left
    }

    /// Takes work from the budget, if there is that much. After one refusal, all is refused.
    pub fn afford(&mut self, work: u64) -> bool {
        self.outcome.over_budget |= work > self.work_left;
        self.work_left = self.work_left.saturating_sub(work);
        !self.outcome.over_budget
    }

    /// `afford`, for this many passes over the rows.
    pub fn afford_passes(&mut self, system: &System, passes: u32) -> bool {
        self.afford(system.rows.len() as u64 * u64::from(passes))
    }

    /// Measures an iterate, and keeps it if it is the best so far.
    pub fn offer(&mut self, system: &System, iterate: &Iterate) {
        self.latest = system.residual(iterate);
        self.trace.record(|| self.latest);
        let limit = if self.keep_best { self.outcome.residual.merit } else { f64::INFINITY };
        if self.latest.merit < limit {
            self.outcome.residual = self.latest;
            self.keep(system, iterate);
        }
    }

    pub fn converged(&self, tolerance: f64) -> bool {
        self.outcome.residual.worst <= tolerance
    }

    /// Goes back to the iterate that is kept.
    pub fn recall(&mut self, system: &System, iterate: &mut Iterate) {
        iterate.impulses.clone_from(&self.kept.impulses);
        iterate.motion.clone_from(&self.kept.motion);
        system.change_tangents(&mut iterate.impulses, 1.0);
        self.latest = self.outcome.residual;
    }

    /// Up to `count` PGS iterations, and then more for as long as each lowers the merit by the share `stagnation`.
    pub fn iterate_pgs(&mut self, system: &System, iterate: &mut Iterate, count: u32, stagnation: Option<f64>) {
        let (mut done, mut merits) = (0, [f64::INFINITY; 2]);
        let gaining = |[before, after]: [f64; 2]| stagnation.is_some_and(|share| after < (1.0 - share) * before);
        while (done < count || gaining(merits)) && self.afford_passes(system, 1) {
            if done > 0 {
                self.trace.record(|| system.residual(iterate));
            }
            merits = [merits[1], system.iterate_pgs(iterate)];
            done += 1;
        }
        if done > 0 {
            self.offer(system, iterate);
        }
    }

    fn keep(&mut self, system: &System, iterate: &Iterate) {
        self.kept.impulses.clone_from(&iterate.impulses);
        self.kept.motion.clone_from(&iterate.motion);
        system.change_tangents(&mut self.kept.impulses, -1.0);
    }
}
