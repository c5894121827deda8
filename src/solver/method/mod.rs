//! The solvers that a user can pick, one to a folder.

mod fischer_newton;
mod rows;
mod subspace;
#[cfg(test)]
mod tests;
mod trace;

use super::problem::Problem;
use crate::simd::Simd;
use rows::{Iterate, Linear, Outcome, Progress, System};

/// A method that improves an iterate of one island, row by row in `f64`.
trait Method {
    type Options;
    /// Offers each iterate to `shared.progress`, and pays it for all work.
    fn solve(&mut self, options: &Self::Options, shared: &mut Shared);
}

/// The problem in hand, and the scratch memory that any method may use.
#[derive(Clone)]
struct Shared {
    system: System,
    iterate: Iterate,
    progress: Progress,
    linear: Linear,
    simd: Simd,
    /// The residual that is good enough, in m/s.
    tolerance: f64,
}

#[derive(Clone, Copy, Debug)]
struct Limits {
    tolerance: f64,
    budget: u64,
    keep_best: bool,
}

impl Default for Shared {
    fn default() -> Self {
        let (system, iterate, progress, linear) = Default::default();
        Shared { system, iterate, progress, linear, simd: Simd::widest(), tolerance: 0.0 }
    }
}

impl Shared {
    fn is_finished(&self) -> bool {
        self.progress.converged(self.tolerance) || self.progress.outcome.over_budget
    }

    fn solve<M: Method>(
        &mut self,
        method: &mut M,
        options: &M::Options,
        limits: Limits,
        problem: &mut Problem,
    ) -> Outcome {
        self.tolerance = limits.tolerance;
        self.system.load(problem, &mut self.iterate);
        self.progress.begin(&self.system, &self.iterate, limits.budget, limits.keep_best);
        if !self.is_finished() {
            method.solve(options, self);
        }
        self.system.store(&self.progress.kept, problem);
        self.progress.outcome
    }
}
