//! Solves a `Problem` to a tight tolerance, by Newton's method on a sparse factorization.

mod active_set;
mod cone;
mod energy;
mod interior;
mod model;
mod plane;
mod swing;
mod system;

use crate::math::Real;
use crate::simd::Simd;
use crate::solver::problem::Problem;
use crate::sparse::{Six, add_scaled};
use active_set::{ActiveSet, Corrections};
use interior::Interior;
use model::{Model, angular, linear};
use swing::Swing;
use system::System;

/// An active set gets this many tries, and is given up at once if it is wrong in more places than this.
const GUESSES: u32 = 4;
const MOST_SWITCHES: u32 = 12;
/// One guess, and the fewest interior-point steps whose result means much.
pub(in crate::solver) const LEAST_FACTORIZATIONS: u32 = 8;
/// Chosen. Crashes of very unequal masses often need more than 25.
const MOST_INTERIOR_STEPS: u32 = 40;

/// Scratch memory. No result depends on what an earlier solve left in it.
#[derive(Clone, Default)]
pub(super) struct Newton {
    model: Model,
    system: System,
    active_set: ActiveSet,
    interior: Interior,
    swing: Swing,
    /// Those after the last guess.
    corrections: Corrections,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Convergence {
    pub factorizations: u32,
    pub has_converged: bool,
}

impl Newton {
    /// Takes at most `allowance` factorizations, which must be at least `LEAST_FACTORIZATIONS`.
    pub fn solve(&mut self, problem: &mut Problem, tolerance: f64, allowance: u32, simd: Simd) -> Convergence {
        self.system.matrix.analyze(problem.bodies.len(), problem.links.iter().map(|link| link.bodies), u64::MAX);
        self.model.build(problem);
        self.system.factorizations = 0;
        self.system.forget_factors();
        self.system.start(problem, &self.model);
        self.model.note_impacts(&self.system.speeds);
        self.model.tolerance = self.model.tolerance.at_least(tolerance);
        self.swing.start(problem, &mut self.model, &self.system.impulses);
        self.active_set.guess(problem, &self.model, &self.system);
        self.try_guess(problem, simd);
        let mut has_converged = self.iterate(problem, allowance, simd);

        if has_converged
            && self.system.factorizations + LEAST_FACTORIZATIONS <= allowance
            && self.model.give_in(&self.system.impulses)
        {
            self.keep_velocities(problem);
            self.system.start(problem, &self.model);
            if self.swing.has_raised {
                self.swing.start(problem, &mut self.model, &self.system.impulses);
                self.system.forget_factors();
            }
            self.active_set.guess(problem, &self.model, &self.system);
            self.try_guess(problem, simd);
            has_converged = self.iterate(problem, allowance, simd);
        }
        self.keep_velocities(problem);
        for (row, impulse) in problem.rows.iter_mut().zip(&self.system.impulses) {
            row.impulse = *impulse;
        }
        for unilateral in &self.model.unilaterals {
            problem.rows[unilateral.row].impulse =
                unilateral.bound + unilateral.sign * unilateral.carried(&self.system.impulses).at_least(0.0);
        }
        if !has_converged {
            energy::remove_excess(problem, &self.model);
        }
        Convergence { factorizations: self.system.factorizations, has_converged }
    }

    /// After a solve, answers more external impulses with the bounds that held in it, which takes no factorization.
    /// They are given as what each would add to a free body's velocity.
    pub fn adjust(&mut self, problem: &mut Problem, kicks: &[Six], simd: Simd) {
        let Newton { model, system, .. } = self;
        for ((momentum, kick), mass) in system.velocity_changes.iter_mut().zip(kicks).zip(&model.bodies) {
            let (force, torque) = (linear(kick).scaled(mass.linear), mass.inertia.apply(angular(kick)));
            *momentum = [force.x, force.y, force.z, torque.x, torque.y, torque.z];
        }
        system.offsets.fill(0.0);
        system.respond(problem, model, simd);
        for ((body, kick), change) in problem.bodies.iter_mut().zip(kicks).zip(&system.velocity_changes) {
            add_scaled(&mut body.free_velocity, kick, 1.0);
            add_scaled(&mut body.velocity, change, 1.0);
        }
        problem.rows.iter_mut().zip(&system.impulses).for_each(|(row, change)| row.impulse += change);
        for unilateral in &model.unilaterals {
            let impulse = &mut problem.rows[unilateral.row].impulse;
            *impulse =
                unilateral.bound + unilateral.sign * (unilateral.sign * (*impulse - unilateral.bound)).at_least(0.0);
        }
    }

    /// After a solve: whether these parts of the rows' targets have added too much energy.
    pub fn is_pumped_by(&self, problem: &Problem, parts: &[f64]) -> bool {
        energy::is_pumped_by(problem, &self.model, parts)
    }

    /// After a solve that followed no curves: whether it has added energy all the same.
    pub fn is_pumped(&self, problem: &Problem) -> bool {
        energy::is_pumped(problem, &self.model)
    }

    fn keep_velocities(&self, problem: &mut Problem) {
        for (body, velocity) in problem.bodies.iter_mut().zip(&self.system.velocities) {
            body.velocity = *velocity;
        }
    }

    fn try_guess(&mut self, problem: &Problem, simd: Simd) {
        self.active_set.step(problem, &self.model, &mut self.system, simd);
        self.corrections = self.active_set.correct(&self.model, &self.system);
    }

    /// Goes on from a guess that has been tried.
    fn iterate(&mut self, problem: &Problem, allowance: u32, simd: Simd) -> bool {
        let (mut most_switches, mut guesses) = (MOST_SWITCHES, 0);
        loop {
            let Newton { model, system, swing, corrections, .. } = self;
            let is_right = corrections.switched + corrections.resized == 0;
            if (is_right || !model.has_motors()) && swing.keep_up(problem, model, &system.impulses) {
                system.forget_factors();
            } else if is_right {
                return true;
            }
            guesses += u32::from(!is_right);
            if guesses == GUESSES
                || corrections.switched > most_switches
                || system.factorizations + LEAST_FACTORIZATIONS > allowance
            {
                break;
            }
            most_switches = corrections.switched + 2;
            self.try_guess(problem, simd);
        }
        let Newton { model, system, interior, swing, .. } = self;
        let steps = (allowance - system.factorizations).min(MOST_INTERIOR_STEPS);
        interior.solve(problem, model, system, swing, steps, simd)
    }
}
