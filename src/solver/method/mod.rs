//! The solvers that a user can pick besides `auto`, one to a folder.
//!
//! PGS, NNCG and the modulus family iterate on a whole cluster on the wide kernels. PGS-SM and Fischer-Newton start
//! with such iterations, and then take each island that the budget covers, row by row in `f64`.

mod budget;
mod fischer_newton;
mod geometric_stiffness;
mod modulus;
mod nncg;
mod rows;
mod subspace;
#[cfg(test)]
pub(super) mod tests;
mod trace;
mod warm_start;
mod wide;

pub(crate) use budget::Budget;
pub(super) use rows::{Residual, SolveResult};
pub(super) use trace::Trace;

use super::contact::Iteration;
use super::problem::Problem;
use super::schedule::Softness;
use super::{Schedule, Solver};
use crate::api::*;
use crate::graph::ClusterPlan;
use rows::{Limits, Workspace};

/// The scratch memory of every method.
#[derive(Default)]
pub(super) struct Methods {
    pub geometric_stiffness: geometric_stiffness::GeometricStiffness,
    warm_start: warm_start::WarmStart,
    tracker: wide::Tracker,
    nncg: nncg::Nncg,
    modulus: modulus::Modulus,
    workspace: Workspace,
    subspace: subspace::Subspace,
    fischer_newton: fischer_newton::FischerNewton,
}

impl Methods {
    /// Of the velocities and impulses that the problem has now.
    pub fn residual(&mut self, problem: &Problem) -> Residual {
        self.workspace.residual(problem)
    }
}

impl Solver {
    pub(super) fn method_substeps(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        for _ in 0..schedule.substeps {
            self.contacts.bounce(&mut self.bodies, schedule);
            self.bodies.accelerate(schedule);
            self.methods.geometric_stiffness.share_spins(&mut self.bodies);
            self.readout.free_velocities.clone_from(&self.bodies.velocities);
            match schedule.params.is_on(PARAM_KEEP_BEST) {
                true => self.warm_start_passively(plan, schedule),
                false => self.apply_impulses(schedule),
            }
            self.log.trace.start(schedule.report_level);
            self.trace_islands(plan, schedule);
            match schedule.params.solver {
                SOLVER_PGS_SM | SOLVER_FISCHER_NEWTON => self.solve_row_by_row(plan, schedule),
                solver => {
                    match solver {
                        SOLVER_NNCG => self.solve_by_nncg(plan, schedule),
                        SOLVER_AMGS => self.solve_by_modulus(plan, schedule),
                        _ => self.solve_by_pgs(plan, schedule, schedule.iterations),
                    }
                    self.log_islands(
                        plan,
                        schedule,
                        |_| true,
                        SolveResult { iterations: schedule.iterations, ..SolveResult::default() },
                    );
                }
            }
            self.log.trace.finish_substep();
            self.bodies.note_rotors(schedule);
            self.bodies.advance(schedule);
            for done in 0..schedule.relax_iterations {
                self.joints.iterate(&mut self.bodies, schedule);
                let iteration = Iteration {
                    updates_gaps: done == 0,
                    is_relaxing: true,
                    ..Iteration::new(Softness::RIGID, schedule)
                };
                self.contacts.iterate(&mut self.bodies, iteration, schedule);
            }
            self.bodies.turn_rotors(schedule);
            self.contacts.count_impulses();
        }
        self.readout.free_velocities.clear();
    }

    /// Adds every row's impulse to the bodies' velocities.
    fn apply_impulses(&mut self, schedule: &Schedule) {
        self.joints.refresh(&mut self.bodies, schedule, true);
        self.contacts.warm_start(&mut self.bodies, schedule);
    }

    /// One iteration of projected Gauss-Seidel. The first after the bodies have moved must measure their gaps.
    fn iterate_once(&mut self, softness: Softness, updates_gaps: bool, schedule: &Schedule) {
        self.joints.iterate(&mut self.bodies, schedule);
        self.contacts.iterate(
            &mut self.bodies,
            Iteration { updates_gaps, ..Iteration::new(softness, schedule) },
            schedule,
        );
    }

    fn solve_by_pgs(&mut self, plan: ClusterPlan, schedule: &Schedule, pgs_iterations: u32) {
        for done in 0..pgs_iterations {
            self.iterate_once(schedule.contact, done == 0, schedule);
            self.trace_islands(plan, schedule);
        }
    }

    fn solve_row_by_row(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let (params, share) = (&schedule.params, |island: usize| schedule.budget.share(&plan.islands[island]));
        self.solve_by_pgs(plan, schedule, params.count(PARAM_SWEEPS));
        self.log_islands(
            plan,
            schedule,
            |island| share(island).is_none(),
            SolveResult { over_budget: true, ..SolveResult::default() },
        );
        self.log.trace.pause();
        let iterated = self.log.trace.spent;

        let (tolerance, keep_best) = (params.exact(PARAM_TOLERANCE), params.is_on(PARAM_KEEP_BEST));
        self.methods.workspace.simd = schedule.simd;
        let solve = |Solver { readout, methods, log, .. }: &mut Solver, island: usize| {
            let Methods { workspace, subspace, fischer_newton, .. } = methods;
            log.follow(island);
            log.trace.spent = iterated;
            log.trace.resume();
            std::mem::swap(&mut log.trace, &mut workspace.progress.trace);
            let limits = Limits { tolerance, budget: share(island).unwrap_or(0), keep_best };
            let outcome = match params.solver {
                SOLVER_PGS_SM => workspace.solve(subspace, &params.into(), limits, &mut readout.problem),
                _ => workspace.solve(fischer_newton, &params.into(), limits, &mut readout.problem),
            };
            std::mem::swap(&mut log.trace, &mut workspace.progress.trace);
            log.add(island, outcome, schedule);
            true
        };
        self.for_each_problem(plan, schedule, |island| share(island).is_some(), solve);
    }
}
