//! Projected Gauss-Seidel with subspace minimization (Silcowitz, Niebe and Erleben 2010, section 4.3).
//!
//! PGS iterations guess which rows are at their bounds, and a linear solve then makes the others exact.

mod conjugate_gradients;

use super::rows::{Iterate, Linear, Method, Slope, System, Workspace, accumulate};
use crate::api::*;
use crate::math::Real;
use crate::memory::refill;
use crate::solver::problem::Bound;
use conjugate_gradients::ConjugateGradients;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub rounds: u32,
    /// k_pgs.
    pub pgs_iterations: u32,
    /// k_sm.
    pub steps: u32,
    /// Solve the subspace by factorization, not by conjugate gradients.
    pub factorize: bool,
    /// Stop when a round's PGS iterations leave the active set as it was (eq 26).
    pub stop_on_same_set: bool,
    /// Stop when a round changes the merit by less than this share (eq 27).
    pub stagnation: f64,
    /// Section 5.1: iterate on while each PGS iteration lowers the merit by this share.
    pub pgs_stagnation: Option<f64>,
    /// Section 5.1: γ, as a share of each row's diagonal, for other rows and for friction rows.
    pub regularization: [f64; 2],
    /// Section 5.1: friction keeps the bounds that it had after the PGS iterations.
    pub lazy_bounds: bool,
    /// Section 5.1: steps alternate between the friction rows and all the others.
    pub staggered: bool,
}

impl From<&Params> for Options {
    fn from(params: &Params) -> Self {
        Options {
            rounds: params.count(PARAM_ITERATIONS),
            pgs_iterations: params.count(PARAM_SWEEPS),
            steps: params.count(PARAM_SUBSPACE_STEPS),
            factorize: params.count(PARAM_SUBSOLVER) == SUBSOLVER_FACTORIZATION,
            stop_on_same_set: params.is_on(PARAM_STOP_ON_SAME_SET),
            stagnation: params.exact(PARAM_STAGNATION),
            pgs_stagnation: Some(params.exact(PARAM_SWEEP_STAGNATION)).filter(|&share| share > 0.0),
            regularization: [PARAM_REGULARIZATION, PARAM_FRICTION_REGULARIZATION].map(|param| params.exact(param)),
            lazy_bounds: params.is_on(PARAM_LAZY_BOUNDS),
            staggered: params.is_on(PARAM_STAGGER),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Set {
    Lower,
    Free,
    Upper,
}

#[derive(Clone, Default)]
pub(crate) struct Subspace {
    sets: Vec<Set>,
    loads: Vec<f64>,
    velocities: Vec<f64>,
    slopes: Vec<Slope>,
    step: Vec<f64>,
    conjugate_gradients: ConjugateGradients,
}

impl Method for Subspace {
    type Options = Options;

    /// The first round's PGS iterations are the caller's, who can run them wide.
    fn solve(&mut self, options: &Options, workspace: &mut Workspace) {
        if options.factorize && !workspace.linear.analyze(&workspace.system, &mut workspace.progress) {
            return;
        }
        refill(&mut self.sets, workspace.system.rows.len(), Set::Free);
        let mut cautious = false;
        for round in 0..options.rounds {
            let Workspace { system, iterate, progress, .. } = workspace;
            let (before, best) = (progress.latest.merit, progress.outcome.residual.merit);
            if round == 0 {
                progress.iterate_pgs(system, iterate, 0, options.pgs_stagnation);
            }
            progress.outcome.iterations += 1;
            self.minimize(options, workspace, cautious);
            if workspace.is_finished() {
                return;
            }
            let Workspace { system, iterate, progress, .. } = workspace;
            progress.iterate_pgs(system, iterate, options.pgs_iterations, options.pgs_stagnation);
            let stagnant = (progress.latest.merit - before).abs() < options.stagnation * before;
            if workspace.is_finished() || stagnant || (options.stop_on_same_set && !self.classify(workspace, true)) {
                return;
            }
            // Wrong guesses can repeat for ever. Steps that stop at the first bound cannot.
            if !cautious && workspace.progress.outcome.residual.merit >= best {
                cautious = true;
                workspace.progress.recall(&workspace.system, &mut workspace.iterate);
            }
        }
    }
}

impl Subspace {
    /// Lines 6 to 19 of the algorithm.
    fn minimize(&mut self, options: &Options, workspace: &mut Workspace, cautious: bool) {
        let mut before = f64::INFINITY;
        for step in 0..options.steps {
            let changed = self.classify(workspace, step == 0 || !options.lazy_bounds) || step == 0;
            // With the same sets, only the friction bounds can have moved. Go on while that pays.
            let merit = workspace.progress.latest.merit;
            if !(changed || options.staggered || merit < 0.25 * before) {
                return;
            }
            before = merit;
            let held = options.staggered.then_some(step % 2 == 0);
            self.pose(options, &workspace.system, &workspace.iterate, held);
            let Workspace { system, iterate, progress, linear, simd, tolerance } = workspace;
            if options.factorize {
                if !(progress.afford_passes(system, Linear::SOLVE_PASSES)
                    && linear.factor(*simd, system, &self.slopes, progress))
                {
                    return;
                }
                linear.solve(*simd, system, &mut self.step);
                linear.add_drift(system, &iterate.impulses, &mut self.step, *tolerance);
            } else {
                self.conjugate_gradients.solve(system, &self.slopes, &mut self.step, *tolerance, progress);
            }
            self.advance(options, system, iterate, cautious);
            progress.offer(system, iterate);
            if !progress.afford_passes(system, 4) || workspace.is_finished() {
                return;
            }
        }
    }

    /// Eq 19. Returns whether any row changed its set.
    fn classify(&mut self, Workspace { system, iterate, .. }: &mut Workspace, refresh_bounds: bool) -> bool {
        system.velocities(iterate, &mut self.velocities);
        system.turn_discs(&mut iterate.impulses, &mut self.velocities);
        if refresh_bounds {
            self.loads.clear();
            self.loads.extend(system.links.iter().map(|link| link.load(&iterate.impulses)));
        }
        let (impulses, mut changed) = (&iterate.impulses, false);
        for (link, &load) in system.links.iter().zip(&self.loads) {
            for i in link.rows.clone() {
                let [lower, upper] = system.rows[i].interval(load);
                let set = match system.rows[i].bound {
                    Bound::Disc { .. } => {
                        let length = (impulses[i] * impulses[i] + impulses[i + 1] * impulses[i + 1]).sqrt();
                        // A projection on a circle lands on it only to rounding, which may have been in `f32`.
                        if length >= upper * (1.0 - ON_BOUND) { Set::Upper } else { Set::Free }
                    }
                    _ if impulses[i] <= lower * (1.0 + ON_BOUND * lower.signum()) => Set::Lower,
                    _ if impulses[i] >= upper * (1.0 - ON_BOUND * upper.signum()) => Set::Upper,
                    _ => Set::Free,
                };
                changed |= std::mem::replace(&mut self.sets[i], set) != set;
            }
        }
        changed
    }

    /// Eq 22, for the change in the impulses. `held` says whether friction or all else is to stay as it is.
    fn pose(&mut self, options: &Options, system: &System, iterate: &Iterate, held: Option<bool>) {
        refill(&mut self.slopes, system.rows.len(), Slope::HELD);
        refill(&mut self.step, system.rows.len(), 0.0);
        for (link, &load) in system.links.iter().zip(&self.loads) {
            for i in link.rows.clone() {
                let (row, impulse, friction) = (&system.rows[i], iterate.impulses[i], link.friction.contains(&i));
                if held == Some(friction) || row.mass == 0.0 {
                    continue;
                }
                let slope = if row.bound == Bound::DiscPartner && self.sets[i - 1] != Set::Free {
                    let reach = iterate.impulses[i - 1] - self.velocities[i - 1] * row.mass;
                    Slope::across_disc(system.rows[i - 1].interval(load)[1], reach)
                } else if self.sets[i] == Set::Free {
                    Slope { own: options.regularization[usize::from(friction)], coupled: 1.0 }
                } else {
                    continue;
                };
                self.step[i] = -slope.own * impulse - slope.coupled * self.velocities[i] * row.mass;
                self.slopes[i] = slope;
            }
        }
    }

    /// Lines 13 to 15: takes the step, projects it, and moves the rows at a bound along with that bound.
    fn advance(&mut self, options: &Options, system: &System, iterate: &mut Iterate, cautious: bool) {
        let share = if cautious { self.share_within_bounds(system, &iterate.impulses) } else { 1.0 };
        accumulate(&mut iterate.impulses, &self.step, share);
        for (link, &old_load) in system.links.iter().zip(&self.loads).filter(|_| !options.lazy_bounds) {
            let impulses = &mut iterate.impulses;
            let load: f64 = impulses[link.normals.clone()].iter().map(|impulse| impulse.at_least(0.0)).sum();
            for i in link.friction.clone().filter(|&i| self.sets[i] != Set::Free) {
                match system.rows[i].bound {
                    Bound::Disc { .. } => {
                        impulses[i..i + 2].iter_mut().for_each(|impulse| *impulse *= load * old_load.inverse_or_zero());
                    }
                    Bound::Proportional { .. } => impulses[i] *= load * old_load.inverse_or_zero(),
                    Bound::Between { .. } | Bound::DiscPartner => {}
                }
            }
        }
        system.project(iterate, options.lazy_bounds.then_some(&self.loads));
    }

    /// The share of the step at which the first free row reaches its bound, and a little more, so that it lands there.
    fn share_within_bounds(&self, system: &System, impulses: &[f64]) -> f64 {
        let mut share = 1.0;
        for link in &system.links {
            let loads = [link.load(impulses), self.step[link.normals.clone()].iter().sum()];
            for i in link.rows.clone().filter(|&i| self.sets[i] == Set::Free) {
                let row = &system.rows[i];
                let now = row.interval(loads[0]);
                let then = row.interval(loads[0] + loads[1]);
                let slack = |impulses: [f64; 2], [lower, upper]: [f64; 2]| match row.bound {
                    Bound::Disc { .. } => [upper - (impulses[0] * impulses[0] + impulses[1] * impulses[1]).sqrt(); 2],
                    _ => [impulses[0] - lower, upper - impulses[0]],
                };
                let pair = [i, (i + 1).min(impulses.len() - 1)];
                let before = slack(pair.map(|i| impulses[i]), now);
                let after = slack(pair.map(|i| impulses[i] + self.step[i]), then);
                for (before, after) in before.into_iter().zip(after).filter(|&(_, after)| after < 0.0) {
                    share = (before / (before - after) * (1.0 + ON_BOUND)).within(0.0, share);
                }
            }
        }
        share
    }
}

/// An impulse within this share of a bound counts as at it.
const ON_BOUND: f64 = 1e-6;
