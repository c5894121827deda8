//! Guesses which bounds hold, solves with those, and corrects the guess: the primal-dual active set method of
//! Hintermüller, Ito and Kunisch (2002). When little has changed since the last substep, one solve is enough.

use super::model::Model;
use super::plane::{Plane, Stretch};
use super::system::System;
use crate::math::Real;
use crate::simd::Simd;
use crate::solver::problem::Problem;

/// A sliding cone keeps its radius while its load is within this share of the one that the radius came from.
/// The next substep starts from the new load, so the error does not add up.
const RADIUS_LAG: f64 = 0.02;

#[derive(Clone, Default)]
pub(super) struct ActiveSet {
    pressed: Vec<bool>,
    friction_states: Vec<FrictionState>,
    pub loads: Vec<f64>,
    closing: Vec<f64>,
}

#[derive(Clone, Copy)]
enum FrictionState {
    Stuck,
    /// The impulse is `radius` along `direction`, and turns by `turning` for each unit of slip across it.
    Sliding {
        radius: f64,
        direction: Plane,
        turning: f64,
    },
}

const LOOSE: FrictionState = FrictionState::Sliding { radius: 0.0, direction: Plane(1.0, 0.0), turning: 0.0 };

impl ActiveSet {
    /// From the last substep's impulses and velocities, which `system` holds.
    pub fn guess(&mut self, problem: &Problem, model: &Model, system: &System) {
        self.loads.resize(problem.links.len(), 0.0);
        model.find_loads(&system.impulses, &mut self.loads);
        self.closing.clear();
        self.closing.resize(problem.links.len(), -1.0);
        self.pressed.clear();
        for unilateral in &model.unilaterals {
            let spring = &model.springs[unilateral.row];
            let opening =
                unilateral.sign * (system.speeds[unilateral.row] + spring.compliance * system.impulses[unilateral.row]);
            let (tolerance, least) = model.allowance(unilateral.row, self.loads[unilateral.link]);
            let carried = unilateral.carried(&system.impulses);
            // A point that carried nothing while its neighbours did is a hinge about to open.
            let margin = if self.loads[unilateral.link] > 0.0 && carried <= 0.0 { -tolerance } else { tolerance };
            let pressed = (opening - margin) * least < carried * tolerance;
            if pressed {
                self.closing[unilateral.link] = (-opening).at_least(0.0).at_least(self.closing[unilateral.link]);
            }
            self.pressed.push(pressed);
        }
        self.friction_states.clear();
        for cone in &model.cones {
            let spring = &model.springs[cone.row];
            let (radius, carried) = (cone.radius(&self.loads), cone.carried(&system.impulses));
            let slip = cone.read(&system.speeds) + cone.read(&system.impulses) * spring.compliance;
            let closing = self.closing[cone.link];
            let stoppable = model.allowance(cone.row, 0.0).0 + cone.ratio * closing / (spring.reach * spring.reach);
            self.friction_states.push(if cone.least_radius == 0.0 && (closing < 0.0 || cone.ratio == 0.0) {
                LOOSE
            } else if slip.dot(slip) <= stoppable * stoppable || (carried - slip * spring.mass).length() < 0.95 * radius
            {
                FrictionState::Stuck
            } else {
                let turning = 1.0 / (slip.length() / radius.at_least(1e-150) + spring.compliance);
                FrictionState::Sliding { radius, direction: slip.direction() * -1.0, turning }
            });
        }
    }

    /// Solves with the present guess and takes the whole step.
    pub fn step(&self, problem: &Problem, model: &Model, system: &mut System, simd: Simd) {
        system.hold_all(model);
        for (unilateral, _) in model.unilaterals.iter().zip(&self.pressed).filter(|(_, pressed)| !**pressed) {
            (system.weights[unilateral.row], system.offsets[unilateral.row]) = (0.0, unilateral.bound);
        }
        for ((cone, state), weight) in model.cones.iter().zip(&self.friction_states).zip(&mut system.cone_weights) {
            match *state {
                FrictionState::Stuck => *weight = Stretch::uniform(system.weights[cone.row]),
                FrictionState::Sliding { radius, direction, turning } => {
                    *weight = Stretch { axis: direction, along: 0.0, across: turning };
                    let offset = cone.middle() + direction * radius - weight.apply(cone.read(&system.speeds));
                    cone.write(&mut system.offsets, offset);
                    system.weights[cone.row] = 0.0;
                }
            }
        }
        system.factor(problem, model, simd);
        system.solve(problem, model, simd);
        system.advance(1.0);
    }

    /// Corrects the guess where the last step proved it wrong, and says what that took.
    pub fn correct(&mut self, model: &Model, system: &System) -> Corrections {
        let (speeds, impulses) = (&system.speeds[..], &system.impulses[..]);
        let mut corrections = Corrections::default();
        model.find_loads(impulses, &mut self.loads);
        self.closing.fill(-1.0);
        for (unilateral, pressed) in model.unilaterals.iter().zip(&mut self.pressed) {
            let right = *pressed && unilateral.carried(impulses) >= 0.0;
            if !right && model.unilateral_error(unilateral, speeds, impulses, self.loads[unilateral.link]) > 1.0 {
                *pressed = !*pressed;
                corrections.switched += 1;
            }
            if *pressed {
                self.closing[unilateral.link] = 0.0;
            }
        }
        for (cone, state) in model.cones.iter().zip(&mut self.friction_states) {
            let (radius, carried) = (cone.radius(&self.loads), cone.carried(impulses));
            let compliance = model.springs[cone.row].compliance;
            let checked = match *state {
                FrictionState::Stuck if carried.dot(carried) <= radius * radius => continue,
                FrictionState::Sliding { radius: used, .. } if (used - radius).abs() <= RADIUS_LAG * radius => used,
                _ => radius,
            };
            if model.cone_error(cone, speeds, impulses, checked) <= 1.0 {
                continue;
            }
            let slip = cone.read(speeds) + cone.read(impulses) * compliance;
            // What the rows would carry at this velocity if they had no bound.
            let trial = carried - slip * (1.0 / compliance);
            let turning = radius / (compliance * trial.length().at_least(radius).at_least(1e-150));
            let sliding = FrictionState::Sliding { radius, direction: trial.direction(), turning };
            *state = match *state {
                _ if cone.least_radius == 0.0 && self.closing[cone.link] < 0.0 => LOOSE,
                FrictionState::Sliding { radius: used, direction, .. } if used > 0.0 && slip.dot(direction) > 0.0 => {
                    FrictionState::Stuck
                }
                FrictionState::Sliding { radius: used, direction, turning }
                    if model.cone_error(cone, speeds, impulses, used) <= 1.0 && (used > 0.0 || !cone.paired) =>
                {
                    corrections.resized += 1;
                    let direction = if used > 0.0 { direction } else { trial.direction() };
                    *state = FrictionState::Sliding { radius, direction, turning };
                    continue;
                }
                _ => sliding,
            };
            corrections.switched += 1;
        }
        corrections
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Corrections {
    /// These change the matrix.
    pub switched: u32,
    /// These change only the right-hand side.
    pub resized: u32,
}
