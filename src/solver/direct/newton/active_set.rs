//! Guesses which bounds hold, solves with those, and corrects the guess: the primal-dual active set method of
//! Hintermüller, Ito and Kunisch (2002). When little has changed since the last substep, one solve is enough.

use super::model::Model;
use super::plane::{Plane, Stretch};
use super::system::System;
use crate::math::Real;
use crate::simd::Simd;
use crate::solver::problem::Problem;

/// A sliding disc keeps its radius while its load is within this share of the one that the radius came from.
/// The next substep starts from the new load, so the error does not add up.
const RADIUS_LAG: f64 = 0.02;

#[derive(Clone, Default)]
pub(super) struct ActiveSet {
    pressed: Vec<bool>,
    grips: Vec<Grip>,
    pub loads: Vec<f64>,
    closing: Vec<f64>,
}

#[derive(Clone, Copy)]
enum Grip {
    Stuck,
    /// The impulse is `radius` along `direction`, and turns by `turning` for each unit of slip across it.
    Sliding {
        radius: f64,
        direction: Plane,
        turning: f64,
    },
}

const LOOSE: Grip = Grip::Sliding { radius: 0.0, direction: Plane(1.0, 0.0), turning: 0.0 };

impl ActiveSet {
    /// From the last substep's impulses and velocities, which `system` holds.
    pub fn guess(&mut self, problem: &Problem, model: &Model, system: &System) {
        self.loads.resize(problem.links.len(), 0.0);
        model.find_loads(&system.impulses, &mut self.loads);
        self.closing.clear();
        self.closing.resize(problem.links.len(), -1.0);
        self.pressed.clear();
        for stop in &model.stops {
            let spring = &model.springs[stop.row];
            let opening = stop.sign * (system.speeds[stop.row] + spring.compliance * system.impulses[stop.row]);
            let (tolerance, least) = model.allowance(stop.row, self.loads[stop.link]);
            let carried = stop.carried(&system.impulses);
            // A point that carried nothing while its neighbours did is a hinge about to open.
            let margin = if self.loads[stop.link] > 0.0 && carried <= 0.0 { -tolerance } else { tolerance };
            let pressed = (opening - margin) * least < carried * tolerance;
            if pressed {
                self.closing[stop.link] = (-opening).at_least(0.0).at_least(self.closing[stop.link]);
            }
            self.pressed.push(pressed);
        }
        self.grips.clear();
        for disc in &model.discs {
            let spring = &model.springs[disc.row];
            let (radius, carried) = (disc.radius(&self.loads), disc.carried(&system.impulses));
            let slip = disc.read(&system.speeds) + disc.read(&system.impulses) * spring.compliance;
            let closing = self.closing[disc.link];
            let stoppable = model.allowance(disc.row, 0.0).0 + disc.ratio * closing / (spring.reach * spring.reach);
            self.grips.push(if disc.least_radius == 0.0 && (closing < 0.0 || disc.ratio == 0.0) {
                LOOSE
            } else if slip.dot(slip) <= stoppable * stoppable || (carried - slip * spring.mass).length() < 0.95 * radius
            {
                Grip::Stuck
            } else {
                let turning = 1.0 / (slip.length() / radius.at_least(1e-150) + spring.compliance);
                Grip::Sliding { radius, direction: slip.direction() * -1.0, turning }
            });
        }
    }

    /// Solves with the present guess and takes the whole step.
    pub fn step(&self, problem: &Problem, model: &Model, system: &mut System, simd: Simd) {
        system.hold_all(model);
        for (stop, _) in model.stops.iter().zip(&self.pressed).filter(|(_, pressed)| !**pressed) {
            (system.weights[stop.row], system.offsets[stop.row]) = (0.0, stop.bound);
        }
        for ((disc, grip), weight) in model.discs.iter().zip(&self.grips).zip(&mut system.disc_weights) {
            match *grip {
                Grip::Stuck => *weight = Stretch::uniform(system.weights[disc.row]),
                Grip::Sliding { radius, direction, turning } => {
                    *weight = Stretch { axis: direction, along: 0.0, across: turning };
                    let offset = disc.middle() + direction * radius - weight.apply(disc.read(&system.speeds));
                    disc.write(&mut system.offsets, offset);
                    system.weights[disc.row] = 0.0;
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
        for (stop, pressed) in model.stops.iter().zip(&mut self.pressed) {
            let right = *pressed && stop.carried(impulses) >= 0.0;
            if !right && model.stop_error(stop, speeds, impulses, self.loads[stop.link]) > 1.0 {
                *pressed = !*pressed;
                corrections.switched += 1;
            }
            if *pressed {
                self.closing[stop.link] = 0.0;
            }
        }
        for (disc, grip) in model.discs.iter().zip(&mut self.grips) {
            let (radius, carried) = (disc.radius(&self.loads), disc.carried(impulses));
            let compliance = model.springs[disc.row].compliance;
            let checked = match *grip {
                Grip::Stuck if carried.dot(carried) <= radius * radius => continue,
                Grip::Sliding { radius: used, .. } if (used - radius).abs() <= RADIUS_LAG * radius => used,
                _ => radius,
            };
            if model.disc_error(disc, speeds, impulses, checked) <= 1.0 {
                continue;
            }
            let slip = disc.read(speeds) + disc.read(impulses) * compliance;
            // What the rows would carry at this velocity if they had no bound.
            let trial = carried - slip * (1.0 / compliance);
            let turning = radius / (compliance * trial.length().at_least(radius).at_least(1e-150));
            let sliding = Grip::Sliding { radius, direction: trial.direction(), turning };
            *grip = match *grip {
                _ if disc.least_radius == 0.0 && self.closing[disc.link] < 0.0 => LOOSE,
                Grip::Sliding { radius: used, direction, .. } if used > 0.0 && slip.dot(direction) > 0.0 => Grip::Stuck,
                Grip::Sliding { radius: used, direction, turning }
                    if model.disc_error(disc, speeds, impulses, used) <= 1.0 && (used > 0.0 || !disc.paired) =>
                {
                    corrections.resized += 1;
                    let direction = if used > 0.0 { direction } else { trial.direction() };
                    *grip = Grip::Sliding { radius, direction, turning };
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
