//! The frame around a method: it loads the problem, and stores the iterate that the method left as its best.

use super::{Iterate, Linear, Progress, Residual, SolveResult, System};
use crate::simd::Simd;
use crate::solver::problem::Problem;

/// A method that improves an iterate of one island.
pub(crate) trait Method {
    type Options;
    /// Offers each iterate to `workspace.progress`, and pays it for all work.
    fn solve(&mut self, options: &Self::Options, workspace: &mut Workspace);
}

/// The problem in hand, and the scratch memory that any method may use.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub system: System,
    pub iterate: Iterate,
    pub progress: Progress,
    pub linear: Linear,
    pub simd: Simd,
    /// The residual that is good enough, in m/s.
    pub tolerance: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub tolerance: f64,
    /// In row updates.
    pub budget: u64,
    pub keep_best: bool,
}

impl Default for Workspace {
    fn default() -> Self {
        let (system, iterate, progress, linear) = Default::default();
        Workspace { system, iterate, progress, linear, simd: Simd::widest(), tolerance: 0.0 }
    }
}

impl Workspace {
    pub fn is_finished(&self) -> bool {
        self.progress.converged(self.tolerance) || self.progress.outcome.over_budget
    }

    pub fn solve<M: Method>(
        &mut self,
        method: &mut M,
        options: &M::Options,
        limits: Limits,
        problem: &mut Problem,
    ) -> SolveResult {
        self.tolerance = limits.tolerance;
        self.system.load(problem, |body| &body.free_velocity, &mut self.iterate);
        self.system.soften_loops();
        self.progress.begin(&self.system, &self.iterate, limits.budget, limits.keep_best);
        if !self.is_finished() {
            method.solve(options, self);
        }
        self.system.store(&self.progress.kept, problem);
        self.progress.outcome
    }

    /// Of the velocities as they stand.
    pub fn residual(&mut self, problem: &Problem) -> Residual {
        self.system.load(problem, |body| &body.velocity, &mut self.iterate);
        self.iterate.motion.fill([0.0; 6]);
        self.system.residual(&self.iterate)
    }
}
