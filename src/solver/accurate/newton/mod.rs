//! Solves a `Problem` to a tight tolerance, by Newton's method on a sparse factorization.

mod active_set;
mod cone;
mod interior;
mod model;
mod passive;
mod plane;
mod swing;
mod system;

use crate::math::Real;
use crate::simd::Simd;
use crate::solver::problem::Problem;
use active_set::ActiveSet;
use interior::Interior;
use model::Model;
use passive::Restraint;
use swing::Swing;
use system::System;

/// An active set gets this many tries, and is given up at once if it is wrong in more places than this.
const GUESSES: u32 = 4;
const MOST_SWITCHES: u32 = 12;
/// One guess, and the fewest interior-point steps whose result means much.
pub(in crate::solver) const LEAST_ALLOWANCE: u32 = 8;
const MOST_INTERIOR_STEPS: u32 = 25;

/// Scratch memory. No result depends on what an earlier solve left in it.
#[derive(Clone, Default)]
pub(super) struct Newton {
    model: Model,
    system: System,
    active_set: ActiveSet,
    interior: Interior,
    swing: Swing,
    restraint: Restraint,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub factorizations: u32,
    pub has_converged: bool,
}

impl Newton {
    /// Takes at most `allowance` factorizations, which must be at least `LEAST_ALLOWANCE`. It drops as much of
    /// the `hurried` part of the joints' targets as it must to add no energy.
    pub fn solve(&mut self, problem: &mut Problem, hurried: &[f64], allowance: u32, simd: Simd) -> Outcome {
        self.system.matrix.analyze(problem.bodies.len(), problem.links.iter().map(|link| link.bodies), u64::MAX);
        self.model.build(problem);
        self.system.factorizations = 0;
        self.system.forget_factors();
        self.system.start(problem, &self.model);
        self.restraint.start(&self.system);
        self.model.note_impacts(&self.system.speeds);
        self.swing.start(problem, &mut self.model, &self.system.impulses);
        self.active_set.guess(problem, &self.model, &self.system);
        let mut has_converged = self.iterate(problem, allowance, simd);

        if has_converged
            && self.system.factorizations + LEAST_ALLOWANCE <= allowance
            && self.model.give_in(&self.system.impulses)
        {
            self.keep_velocities(problem);
            self.system.start(problem, &self.model);
            if self.swing.has_raised {
                self.swing.start(problem, &mut self.model, &self.system.impulses);
                self.system.forget_factors();
            }
            self.active_set.guess(problem, &self.model, &self.system);
            has_converged = self.iterate(problem, allowance, simd);
        }
        self.restraint.apply(problem, &self.model, &mut self.system, hurried, simd);
        self.keep_velocities(problem);
        for (row, impulse) in problem.rows.iter_mut().zip(&self.system.impulses) {
            row.impulse = *impulse;
        }
        for stop in &self.model.stops {
            problem.rows[stop.row].impulse = stop.bound + stop.sign * stop.carried(&self.system.impulses).at_least(0.0);
        }
        if !has_converged {
            passive::remove_excess_energy(problem, &self.model);
        }
        Outcome { factorizations: self.system.factorizations, has_converged }
    }

    fn keep_velocities(&self, problem: &mut Problem) {
        for (body, velocity) in problem.bodies.iter_mut().zip(&self.system.velocities) {
            body.velocity = *velocity;
        }
    }

    fn iterate(&mut self, problem: &Problem, allowance: u32, simd: Simd) -> bool {
        let Newton { model, system, active_set, interior, swing, .. } = self;
        let (mut most_switches, mut guesses) = (MOST_SWITCHES, 0);
        loop {
            active_set.step(problem, model, system, simd);
            let corrections = active_set.correct(model, system);
            let is_right = corrections.switched + corrections.resized == 0;
            if (is_right || !model.has_motors()) && swing.keep_up(problem, model, &system.impulses) {
                system.forget_factors();
            } else if is_right {
                return true;
            }
            guesses += u32::from(!is_right);
            if guesses == GUESSES
                || corrections.switched > most_switches
                || system.factorizations + LEAST_ALLOWANCE > allowance
            {
                break;
            }
            most_switches = corrections.switched + 2;
        }
        let steps = (allowance - system.factorizations).min(MOST_INTERIOR_STEPS);
        interior.solve(problem, model, system, swing, steps, simd)
    }
}
