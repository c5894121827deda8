//! Newton's method on the Fischer function (Silcowitz, Niebe and Erleben 2009, section 3).

mod direction;
mod function;

use super::rows::{Iterate, Method, Workspace, accumulate};
use crate::api::*;
use direction::Direction;
use function::{Form, Linearization, merit, stiffness_for, weighted_inner};

/// c in the Armijo condition (eq 37).
const SUFFICIENT_DECREASE: f64 = 1e-4;
/// The residual of the other rows, in m/s, at which a semi-staggered start lets friction in.
const STAGGER_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub iterations: u32,
    /// Use the exact subsolver, not the quasi one.
    pub factorize: bool,
    pub subsolver_iterations: u32,
    /// The most step lengths to try. With none, every step is taken whole.
    pub line_search_trials: u32,
    /// Friction is held until the other rows have converged, or a third of the iterations are spent.
    pub staggered: bool,
    /// How many PGS iterations move the iterate on when the line search fails or the iterations run out.
    pub pgs_iterations: u32,
}

impl From<&Params> for Options {
    fn from(params: &Params) -> Self {
        Options {
            iterations: params.count(PARAM_ITERATIONS),
            factorize: params.count(PARAM_SUBSOLVER) == SUBSOLVER_FACTORIZATION,
            subsolver_iterations: params.count(PARAM_SUBSOLVER_ITERATIONS),
            line_search_trials: params.count(PARAM_LINE_SEARCH_TRIALS),
            staggered: params.is_on(PARAM_STAGGER),
            pgs_iterations: params.count(PARAM_SWEEPS),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct FischerNewton {
    function: Linearization,
    direction: Direction,
    velocities: Vec<f64>,
    velocity_step: Vec<f64>,
    trial: Iterate,
    trial_velocities: Vec<f64>,
}

impl Method for FischerNewton {
    type Options = Options;

    fn solve(&mut self, options: &Options, workspace: &mut Workspace) {
        if options.factorize && !workspace.linear.analyze(&workspace.system, &mut workspace.progress) {
            return;
        }
        let mut form = Form { with_friction: !options.staggered, stiffness: 1.0 };
        for iteration in 0..options.iterations {
            let Workspace { system, iterate, progress, .. } = workspace;
            if !progress.afford_passes(system, 8) {
                return;
            }
            progress.outcome.iterations += 1;
            if options.factorize {
                form.stiffness = stiffness_for(system, &iterate.impulses, progress.outcome.residual.worst);
            }
            system.velocities(iterate, &mut self.velocities);
            system.turn_discs(&mut iterate.impulses, &mut self.velocities);
            self.function.evaluate(system, &iterate.impulses, &self.velocities, form);
            let spent = iteration >= options.iterations / 3;
            if !form.with_friction && (spent || self.function.worst(system) < STAGGER_TOLERANCE * form.stiffness) {
                form.with_friction = true;
                self.function.evaluate(system, &iterate.impulses, &self.velocities, form);
            }
            if options.factorize {
                self.direction.exact(&mut self.function, workspace, options.subsolver_iterations);
            } else {
                self.direction.quasi(&mut self.function, workspace, options.subsolver_iterations);
            }
            let share = self.search_line(workspace, options.line_search_trials, form);
            let Workspace { system, iterate, progress, .. } = workspace;
            if let Some(share) = share {
                accumulate(&mut iterate.impulses, &self.direction.step, share);
                system.spread(&iterate.impulses, &mut iterate.motion);
                // Newton's iterates leave the bounds. What may be returned is their projection.
                self.trial.impulses.clone_from(&iterate.impulses);
                system.project(&mut self.trial, None);
                progress.offer(system, &self.trial);
            } else if form.with_friction && options.pgs_iterations == 0 {
                return;
            } else if std::mem::replace(&mut form.with_friction, true) {
                progress.iterate_pgs(system, iterate, options.pgs_iterations, None);
            }
            if workspace.is_finished() {
                return;
            }
        }
        // What Newton left unfinished is often local, and PGS iterations are good at that.
        let Workspace { system, iterate, progress, .. } = workspace;
        system.project(iterate, None);
        progress.iterate_pgs(system, iterate, options.pgs_iterations, None);
    }
}

impl FischerNewton {
    /// The share of the step to take: the first of 1, ½, ¼, ... that meets the Armijo condition (eq 37).
    fn search_line(&mut self, workspace: &mut Workspace, trials: u32, form: Form) -> Option<f64> {
        let Workspace { system, iterate, progress, .. } = workspace;
        let Direction { step, left, .. } = &self.direction;
        let values = &self.function.values;
        let start = 0.5 * weighted_inner(system, values, values);
        let slope = -2.0 * start - weighted_inner(system, values, left);
        if trials == 0 {
            return step.iter().all(|entry| entry.is_finite()).then_some(1.0);
        }
        system.multiply(step, &mut self.trial.motion, &mut self.velocity_step);
        let mut share = 1.0;
        for _ in 0..trials {
            self.trial.impulses.clone_from(&iterate.impulses);
            self.trial_velocities.clone_from(&self.velocities);
            accumulate(&mut self.trial.impulses, step, share);
            accumulate(&mut self.trial_velocities, &self.velocity_step, share);
            let reached = merit(system, &self.trial.impulses, &self.trial_velocities, form);
            if reached < start + SUFFICIENT_DECREASE * share * slope {
                return Some(share);
            }
            if !progress.afford_passes(system, 1) {
                break;
            }
            share *= 0.5;
        }
        None
    }
}
