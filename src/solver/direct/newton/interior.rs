//! A primal-dual interior-point method, with the predictor and corrector of Mehrotra (1992). It takes about the same
//! number of steps however many contacts open, close or slip at once, where an active set would thrash.
//!
//! Coulomb's law is not convex, so each cone's radius is a variable that chases its link's load. Each bound has a
//! weight of its own on the central path, so that light and heavy links converge together.

use super::cone::{Cone, Scaling};
use super::model::Model;
use super::plane::Stretch;
use super::swing::Swing;
use super::system::System;
use crate::math::Real;
use crate::simd::Simd;
use crate::solver::problem::{LinkKind, Problem};

/// The share of the way to the nearest bound that a step may go.
const TO_BOUNDARY: f64 = 0.99;
/// Progress falls from 1 to 0. Below `NEAR` each predictor is tried as the answer, and below `SETTLED` the radii stay
/// as they are, which leaves a convex problem.
const NEAR: f64 = 1e-2;
const SETTLED: f64 = 1e-3;
/// Radii settle after this many steps too, since a jam can drive loads and friction up together.
const CHASING_STEPS: u32 = 6;
/// Below this only rounding is left, and above that the method has diverged.
const FINISHED: f64 = 1e-11;
const LOST: f64 = 2.0;
/// Early steps go this much past the first bound, and stop only the variables that reach one. That saves a third of
/// the steps. It fades, so that the plain method's convergence has the last word.
const BOLDNESS: f64 = 0.6;
const KEPT_BOLDNESS: f64 = 0.85;
/// Each slack starts at least this many tolerances from its bound.
const LEAST_START: f64 = 100.0;
/// Each impulse starts this share of its link's scale above what it last carried.
const START_SHARE: f64 = 0.3;

#[derive(Clone, Default)]
pub(super) struct Interior {
    unilaterals: Vec<Pair<f64>>,
    cones: Vec<Pair<Cone>>,
    scalings: Vec<Scaling>,
    /// For each cone, the residual in the height that its last offset was made from.
    residuals: Vec<f64>,
    loads: Vec<f64>,
    impulses: Vec<f64>,
    speeds: Vec<f64>,
}

/// An impulse measured from its bound and its complementary slack, both strictly inside.
#[derive(Clone, Copy, Default)]
struct Pair<T> {
    impulse: T,
    slack: T,
    impulse_change: T,
    slack_change: T,
    /// Their product at the start; 0 for a cone that has no radius.
    weight: f64,
}

#[derive(Clone, Copy)]
struct Corrector {
    /// The progress to aim for.
    goal: f64,
    /// The share of the predictor's second-order term to use.
    trust: f64,
}

impl Interior {
    /// Solves from the problem's own velocities. The impulses that `system` holds only give each link's scale.
    /// Returns whether it converged within `most_steps`. Either way it ends on a whole Newton step, which keeps
    /// the momentum.
    pub fn solve(
        &mut self,
        problem: &Problem,
        model: &mut Model,
        system: &mut System,
        swing: &mut Swing,
        most_steps: u32,
        simd: Simd,
    ) -> bool {
        self.start(problem, model, system);
        let (mut progress, mut chases_loads, mut boldness) = (1.0, true, BOLDNESS);
        for step in 0..most_steps {
            self.find_weights(model, system);
            system.factor(problem, model, simd);
            chases_loads &= progress > SETTLED && step < CHASING_STEPS;
            model.find_loads(&self.impulses, &mut self.loads);
            let share = self.find_step(problem, model, system, None, chases_loads, simd);
            let has_converged = progress < FINISHED || progress < NEAR && self.lands(model, system);
            if has_converged || step + 1 == most_steps || progress >= LOST {
                system.advance(1.0);
                return has_converged;
            }

            let ratio = (self.progress_after(share) / progress).at_most(1.0);
            let centring = ratio * ratio * ratio;
            self.loads.fill(0.0);
            for (unilateral, pair) in model.unilaterals.iter().zip(&self.unilaterals) {
                let least = pair.impulse * centring.at_least(1.0 - TO_BOUNDARY);
                self.loads[unilateral.link] += (pair.impulse + pair.impulse_change).at_least(least);
            }
            // A predictor that was soon stopped says little about the curvature.
            let corrector = Corrector { goal: progress * centring, trust: if share < 0.3 { share } else { 1.0 } };
            let share = self.find_step(problem, model, system, Some(corrector), chases_loads, simd);
            let nearest = (1.0 - 10.0 * progress).within(0.9, 0.995);
            self.advance(model, system, (share * TO_BOUNDARY + boldness).at_most(1.0), nearest);
            swing.keep_up(problem, model, &self.impulses);
            let last = std::mem::replace(&mut progress, self.progress_after(0.0));
            boldness *= if progress < last { KEPT_BOLDNESS } else { 0.0 };
        }
        false
    }

    fn start(&mut self, problem: &Problem, model: &Model, system: &mut System) {
        // A wrong guess may have set a motor against a brake, whose impulses then say nothing of the real ones.
        for cone in model.cones.iter().filter(|cone| cone.ratio == 0.0) {
            let carried = cone.carried(&system.impulses).no_longer_than(cone.least_radius);
            cone.write(&mut system.impulses, cone.middle() + carried);
        }
        self.loads.clear();
        for link in &problem.links {
            let size = |row: usize| (system.impulses[row] - problem.rows[row].impulse).abs() / model.springs[row].reach;
            self.loads.push(link.rows.clone().map(size).fold(0.0, f64::at_least).at_most(model.most_impulse()));
        }
        system.start(problem, model);
        self.impulses.clone_from(&system.impulses);
        self.speeds.resize(problem.rows.len(), 0.0);
        let mut speed = model.least_tolerance * LEAST_START;
        for unilateral in &model.unilaterals {
            speed =
                speed.at_least(-unilateral.sign * system.speeds[unilateral.row] * model.springs[unilateral.row].reach);
        }
        self.unilaterals.clear();
        for unilateral in &model.unilaterals {
            let spring = &model.springs[unilateral.row];
            let slack =
                unilateral.sign * (system.speeds[unilateral.row] + spring.compliance * system.impulses[unilateral.row]);
            let slack = slack.at_least(0.0) + speed / spring.reach;
            let carried = unilateral.carried(&system.impulses).at_least(0.0);
            // A joint's limit is listed however far away it is.
            let nearness = if problem.links[unilateral.link].kind == LinkKind::Joint {
                speed / (spring.reach * slack)
            } else {
                1.0
            };
            let impulse = carried
                + nearness
                    * (self.loads[unilateral.link] * spring.reach * START_SHARE + speed / spring.reach * spring.mass);
            self.impulses[unilateral.row] = unilateral.bound + unilateral.sign * impulse;
            self.unilaterals.push(Pair { impulse, slack, weight: impulse * slack, ..Pair::default() });
        }
        model.find_loads(&self.impulses, &mut self.loads);
        self.cones.clear();
        for cone in &model.cones {
            let spring = &model.springs[cone.row];
            let radius = cone.radius(&self.loads);
            let slip = cone.read(&system.speeds) + cone.read(&system.impulses) * spring.compliance;
            let slack = Cone { height: 1.2 * slip.length() + speed / spring.reach, base: slip };
            // A motor's bound may be far above any impulse that it needs.
            let base = match cone.ratio {
                0.0 => cone.carried(&system.impulses).no_longer_than(0.5 * radius),
                _ => slip * (-radius / slack.height),
            };
            let impulse = Cone { height: radius, base };
            cone.write(&mut self.impulses, cone.middle() + impulse.base);
            self.cones.push(Pair { impulse, slack, weight: impulse.dot(slack), ..Pair::default() });
        }
        self.scalings.resize(self.cones.len(), Scaling::default());
        self.residuals.resize(self.cones.len(), 0.0);
    }

    fn find_weights(&mut self, model: &Model, system: &mut System) {
        system.hold_all(model);
        for (unilateral, pair) in model.unilaterals.iter().zip(&self.unilaterals) {
            system.weights[unilateral.row] =
                pair.impulse / (pair.slack + model.springs[unilateral.row].compliance * pair.impulse);
        }
        for (index, (cone, pair)) in model.cones.iter().zip(&self.cones).enumerate() {
            let mut weight = Stretch::uniform(0.0);
            if pair.weight > 0.0 {
                self.scalings[index] = Scaling::new(pair.impulse, pair.slack);
                let (stiffness, compliance) = (self.scalings[index].stiffness(), model.springs[cone.row].compliance);
                let in_series = |stiffness: f64| stiffness / (1.0 + compliance * stiffness);
                weight =
                    Stretch { along: in_series(stiffness.along), across: in_series(stiffness.across), ..stiffness };
            }
            (system.cone_weights[index], system.weights[cone.row]) = (weight, weight.along);
        }
    }

    /// The predictor, which aims at complementarity, or the corrector, which aims at the central path.
    /// Returns the share of the step that reaches a bound.
    fn find_step(
        &mut self,
        problem: &Problem,
        model: &Model,
        system: &mut System,
        corrector: Option<Corrector>,
        chases_loads: bool,
        simd: Simd,
    ) -> f64 {
        for (unilateral, pair) in model.unilaterals.iter().zip(&self.unilaterals) {
            let (row, compliance) = (unilateral.row, model.springs[unilateral.row].compliance);
            let aim = corrector.map_or(0.0, |Corrector { goal, trust }| {
                (goal * pair.weight - trust * pair.impulse_change * pair.slack_change) / pair.impulse
            });
            let slack = system.speeds[row] + compliance * self.impulses[row];
            system.offsets[row] = self.impulses[row] + system.weights[row] * (unilateral.sign * aim - slack);
        }
        for (index, (cone, pair)) in model.cones.iter().zip(&mut self.cones).enumerate() {
            let mut offset = cone.read(&self.impulses);
            if pair.weight > 0.0 {
                let (scaling, weight) = (&self.scalings[index], &system.cone_weights[index]);
                let mut residual = pair.impulse * -1.0;
                if let Some(Corrector { goal, trust }) = corrector {
                    residual = residual + pair.slack.inverse() * (goal * pair.weight)
                        - scaling.curvature(pair.slack, pair.impulse_change, pair.slack_change) * trust;
                }
                pair.impulse_change.height =
                    if chases_loads { cone.radius(&self.loads) - pair.impulse.height } else { 0.0 };
                self.residuals[index] = residual.height - pair.impulse_change.height;
                let pull = residual.base - scaling.lean() * self.residuals[index];
                let compliance = model.springs[cone.row].compliance;
                let unmet = cone.read(&system.speeds) + offset * compliance - pair.slack.base;
                offset = offset + pull - weight.apply(unmet + pull * compliance);
            }
            cone.write(&mut system.offsets, offset);
        }
        system.solve(problem, model, simd);
        for (row, speed) in self.speeds.iter_mut().enumerate() {
            *speed = system.speeds[row] + system.speed_changes[row];
        }
        let mut haste = TO_BOUNDARY;
        for (unilateral, pair) in model.unilaterals.iter().zip(&mut self.unilaterals) {
            let slack = self.speeds[unilateral.row]
                + model.springs[unilateral.row].compliance * system.impulses[unilateral.row];
            pair.impulse_change = unilateral.carried(&system.impulses) - pair.impulse;
            pair.slack_change = unilateral.sign * slack - pair.slack;
            for (value, change) in [(pair.impulse, pair.impulse_change), (pair.slack, pair.slack_change)] {
                if -change > haste * value {
                    haste = -change / value;
                }
            }
        }
        for (index, (cone, pair)) in model.cones.iter().zip(&mut self.cones).enumerate() {
            if pair.weight > 0.0 {
                let slip = cone.read(&self.speeds) + cone.read(&system.impulses) * model.springs[cone.row].compliance;
                let base = slip - pair.slack.base;
                pair.impulse_change.base = cone.carried(&system.impulses) - pair.impulse.base;
                pair.slack_change =
                    Cone { height: self.scalings[index].height_change(self.residuals[index], base), base };
                haste = pair
                    .impulse
                    .haste(pair.impulse_change)
                    .at_least(pair.slack.haste(pair.slack_change))
                    .at_least(haste);
            }
        }
        1.0 / haste
    }

    /// Whether the whole of the predictor's step ends within the tolerance.
    fn lands(&mut self, model: &Model, system: &System) -> bool {
        let (speeds, impulses) = (&self.speeds[..], &system.impulses[..]);
        model
            .unilaterals
            .iter()
            .all(|unilateral| model.unilateral_error(unilateral, speeds, impulses, self.loads[unilateral.link]) <= 1.0)
            && model.cones.iter().zip(&self.cones).all(|(cone, pair)| {
                model.cone_error(cone, speeds, impulses, pair.impulse.height + pair.impulse_change.height) <= 1.0
            })
    }

    /// The mean of the bounds' products after this share of the step, each over its product at the start.
    fn progress_after(&self, share: f64) -> f64 {
        let share = share.at_most(1.0);
        let (mut sum, mut count) = (0.0, self.unilaterals.len());
        for pair in &self.unilaterals {
            sum +=
                (pair.impulse + pair.impulse_change * share) * (pair.slack + pair.slack_change * share) / pair.weight;
        }
        for pair in self.cones.iter().filter(|pair| pair.weight > 0.0) {
            sum +=
                (pair.impulse + pair.impulse_change * share).dot(pair.slack + pair.slack_change * share) / pair.weight;
            count += 1;
        }
        sum / count.max(1) as f64
    }

    /// Takes this share of the step, but for the variables that it would take over `near` of the way to a bound.
    fn advance(&mut self, model: &Model, system: &mut System, share: f64, near: f64) {
        system.advance(share);
        for (impulse, goal) in self.impulses.iter_mut().zip(&system.impulses) {
            *impulse += share * (goal - *impulse);
        }
        let moved = |value: f64, change: f64| (value + change * share).at_least(value * (1.0 - near));
        for (unilateral, pair) in model.unilaterals.iter().zip(&mut self.unilaterals) {
            (pair.impulse, pair.slack) =
                (moved(pair.impulse, pair.impulse_change), moved(pair.slack, pair.slack_change));
            self.impulses[unilateral.row] = unilateral.bound + unilateral.sign * pair.impulse;
        }
        let moved = |value: Cone, change: Cone| value + change * (near / value.haste(change).at_least(near / share));
        for (cone, pair) in model.cones.iter().zip(&mut self.cones).filter(|(_, pair)| pair.weight > 0.0) {
            (pair.impulse, pair.slack) =
                (moved(pair.impulse, pair.impulse_change), moved(pair.slack, pair.slack_change));
            cone.write(&mut self.impulses, cone.middle() + pair.impulse.base);
        }
    }
}
