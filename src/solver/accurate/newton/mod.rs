//! Solves a `Problem` to a tight tolerance, by Newton's method on a sparse factorization.

mod active_set;
mod cone;
mod interior;
mod model;
mod plane;
mod swing;
mod system;

use crate::math::Real;
use crate::simd::Simd;
use crate::solver::problem::Problem;
use active_set::ActiveSet;
use interior::Interior;
use model::Model;
use system::System;

/// An active set gets this many tries, and is given up at once if it is wrong in more places than this.
const GUESSES: u32 = 4;
const MOST_SWITCHES: u32 = 12;
/// The interior-point method's result means little before this many steps, so it may always take them.
const LEAST_INTERIOR_STEPS: u32 = 6;
const MOST_INTERIOR_STEPS: u32 = 25;

/// Scratch memory. No result depends on what an earlier solve left in it.
#[derive(Clone, Default)]
pub(super) struct Newton {
    model: Model,
    system: System,
    active_set: ActiveSet,
    interior: Interior,
    needs: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub factorizations: u32,
    pub has_converged: bool,
}

impl Newton {
    /// Tries to stay within `allowance` factorizations.
    pub fn solve(&mut self, problem: &mut Problem, allowance: u32, simd: Simd) -> Outcome {
        self.system.matrix.analyze(problem.bodies.len(), problem.links.iter().map(|link| link.bodies), u64::MAX);
        self.model.build(problem);
        self.system.factorizations = 0;
        self.system.forget_factors();
        self.system.start(problem, &self.model);
        self.model.note_impacts(&self.system.speeds);
        swing::add_inertia(problem, &mut self.model, &self.system.impulses, &mut self.needs, true);
        self.active_set.guess(problem, &self.model, &self.system);
        let mut has_converged = self.iterate(problem, allowance, simd);

        if self.model.give_in(problem, &self.system.impulses) {
            self.keep_velocities(problem);
            self.system.start(problem, &self.model);
            self.active_set.guess(problem, &self.model, &self.system);
            has_converged = self.iterate(problem, allowance, simd);
        }
        let is_unstable = swing::add_inertia(problem, &mut self.model, &self.system.impulses, &mut self.needs, false);
        if is_unstable {
            self.system.forget_factors();
            has_converged = self.iterate(problem, allowance, simd);
        }

        self.keep_velocities(problem);
        for (row, impulse) in problem.rows.iter_mut().zip(&self.system.impulses) {
            row.impulse = *impulse;
        }
        for stop in &self.model.stops {
            problem.rows[stop.row].impulse = stop.bound + stop.sign * stop.carried(&self.system.impulses).at_least(0.0);
        }
        Outcome { factorizations: self.system.factorizations, has_converged }
    }

    fn keep_velocities(&self, problem: &mut Problem) {
        for (body, velocity) in problem.bodies.iter_mut().zip(&self.system.velocities) {
            body.velocity = *velocity;
        }
    }

    fn iterate(&mut self, problem: &Problem, allowance: u32, simd: Simd) -> bool {
        let Newton { model, system, active_set, interior, .. } = self;
        let mut most_switches = MOST_SWITCHES;
        for _ in 0..GUESSES {
            active_set.step(problem, model, system, simd);
            let corrections = active_set.correct(model, system);
            if corrections.switched + corrections.resized == 0 {
                return true;
            }
            if corrections.switched > most_switches || system.factorizations + LEAST_INTERIOR_STEPS >= allowance {
                break;
            }
            most_switches = corrections.switched + 2;
        }
        let steps = allowance.saturating_sub(system.factorizations).clamp(LEAST_INTERIOR_STEPS, MOST_INTERIOR_STEPS);
        let has_converged = interior.solve(problem, model, system, steps, simd);
        active_set.guess(problem, model, system);
        has_converged
    }
}
