//! How far the joints give, and how much they resist a velocity.

use super::iteration::lock_target;
use super::{Axis, Frames, JointBatch, Joints, LIMIT};
use crate::math::Vector;
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::effort::HORIZON;
use crate::solver::schedule::Softness;
use crate::solver::sides::{Spatial, apply, gather_displacements, gather_velocities};

/// A row whose bodies have this many times their own inertia about the joint is lost in `f32`'s rounding, which grows
/// with the square of that. It may then give by its whole length.
const MOST_LEVERAGE: f32 = 5e3;
/// A bend shows on a small joint as on one with levers of this many metres: from about a tenth of a degree.
const SHORTEST_ARC: f32 = 0.3;

impl Joints {
    /// `compliance` is that of level 0.
    pub fn measure_give(&mut self, bodies: &Bodies, compliance: f32, gain: f32, schedule: &Schedule) {
        let (frames, axes) = (&self.frames[..], &self.axes[..]);
        schedule.each(
            &mut self.batches,
            MeasureGive { frames, axes, bodies, compliance: compliance / schedule.substep, gain, step: schedule.step },
        );
    }

    /// Leaves in each batch's `powers` what `Guard` sums.
    pub fn measure_power(&mut self, free: &[Pack], bodies: &Bodies, schedule: &Schedule) {
        let (frames, axes, velocities) = (&self.frames[..], &self.axes[..], [free, &bodies.velocities]);
        schedule.each(&mut self.batches, MeasurePower { frames, axes, velocities, softness: schedule.joint });
    }
}

#[derive(Clone, Copy)]
struct MeasureGive<'a> {
    frames: &'a [Frames],
    axes: &'a [Axis],
    bodies: &'a Bodies,
    compliance: f32,
    gain: f32,
    step: f32,
}

impl Pass<JointBatch> for MeasureGive<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (masses, levers) = (part.get(&batch.masses), part.get(&batch.levers));
        let mut impulse = Spatial { linear: part.get(&batch.impulse), angular: Vector::zero() };
        let mut yielded = [Spatial { linear: Vector::zero(), angular: Vector::zero() }; 2];
        let (mut slid, mut turned, mut pull, mut torque) = (F::zero(), F::zero(), F::zero(), F::zero());
        let (velocities, mut yielding, mut yielded_work) =
            (gather_velocities(part, &self.bodies.velocities, &batch.plan.rows), F::zero(), F::zero());
        let mut is_blurred = F::one().less(F::zero());
        for axis in self.axes[batch.axes.clone()].iter().filter(|axis| axis.has_rows()) {
            let (jacobian, mut hard, mut has_row) = (part.get(&axis.jacobian), F::zero(), F::one().less(F::zero()));
            for (kind, row) in axis.rows.iter().enumerate().filter(|(_, row)| row.is_used) {
                let [lower, upper] = part.get(&row.bounds);
                has_row = has_row | lower.less(upper);
                let impulse = F::select(axis.is_hard(part, kind), part.get(&row.impulse), F::zero());
                let aim = part.get(&row.target) - part.get(&row.compliance) * impulse;
                let slip = impulse * (aim - Spatial::speed(&jacobian, &velocities));
                // A motor or friction keeps no record of how far it has slipped, so it counts a step of that.
                let slipped =
                    if kind == LIMIT { -(impulse * part.get(&row.error)) } else { slip * F::splat(self.step) };
                (hard, yielding, yielded_work) =
                    (hard + impulse, yielding + slip, yielded_work + slipped.at_least(F::zero()));
            }
            // The locks' answer to the row is part of their impulse, and moves them not at all.
            let all = axis.impulse(part);
            let alone = [masses[0].apply(&jacobian[0]), masses[1].apply(&jacobian[1])];
            Spatial::add_scaled(&mut yielded, &alone, all);
            let leverage = part.get(&axis.mass) * Spatial::speed(&jacobian, &alone);
            is_blurred = is_blurred | F::splat(MOST_LEVERAGE).less(leverage) & has_row;
            let is_angular = jacobian[1].linear.length_squared().less_or_equal(F::zero());
            let give = hard.abs() * part.get(&axis.mass).inverse_or_zero();
            slid = slid.at_least(F::select(is_angular, F::zero(), give));
            turned = turned.at_least(F::select(is_angular, give, F::zero()));
            pull = pull.at_least(F::select(is_angular, F::zero(), hard.abs()));
            torque = torque.at_least(F::select(is_angular, hard.abs(), F::zero()));
        }
        if let Some(frames) = batch.frames {
            impulse.angular = part.get(&self.frames[frames as usize].impulse);
            yielded_work = yielded_work + impulse.angular.dot(part.get(&self.frames[frames as usize].error)).abs();
        }
        apply(&mut yielded, &masses, &levers, &impulse);
        let mut give = Spatial::relative(&yielded, &levers);
        if let Some(frames) = batch.frames.map(|index| &self.frames[index as usize]) {
            let [linear, angular] = part.get(&frames.locked);
            if frames.slides {
                let basis = part.get(&frames.bases[0]);
                give.linear = Vector::select(
                    linear.dot(linear).less(F::splat(3.0)),
                    basis.apply_transposed(give.linear).scaled(linear),
                    give.linear,
                );
            }
            turned =
                turned.at_least(part.get(&frames.bases[1]).apply_transposed(give.angular).scaled(angular).length());
            torque = torque.at_least(impulse.angular.length());
        }
        let length = (levers[0].length() + levers[1].length()).at_least(self.bodies.thinner(part, &batch.plan.rows));
        let (force, torque) = (impulse.linear.length().at_least(pull), torque * length.inverse_or_zero());
        let compliance = F::splat(self.compliance) * part.get(&batch.crowding);
        let work = (force * give.linear.length().at_least(slid) + torque * turned * length) * compliance;
        let relative = Spatial::relative(&velocities, &levers);
        let yielding = yielding - impulse.dot(&relative);
        let (mut work, mut growth) = (work, F::zero());
        if self.gain.is_finite() {
            let yielded_work = yielded_work + impulse.linear.dot(part.get(&batch.error)).abs();
            work = work.at_most(yielded_work * F::splat(self.gain));
            growth = yielding.within(F::zero(), yielded_work / F::splat(self.step)) * F::splat(HORIZON * self.gain);
        }
        part.set(&mut batch.give.growth, growth * (force + torque).inverse_or_zero());
        let mut distance = work * (force + torque).inverse_or_zero();
        if self.gain.is_finite() {
            distance = distance.at_least(self.opened(batch, part) * F::splat(self.gain));
        }
        if let Some(frames) = batch.frames.map(|index| &self.frames[index as usize]) {
            let mut bend = turned * compliance;
            if self.gain.is_finite() {
                bend = bend.at_most(part.get(&frames.error).length() * F::splat(self.gain));
            }
            distance = distance.at_least(bend * F::splat(SHORTEST_ARC));
        }
        part.set(&mut batch.give.distance, F::select(is_blurred, length, distance));
        part.set(&mut batch.give.force, force);
        part.set(&mut batch.give.torque, torque);
        part.set(&mut batch.give.length, length);
    }
}

impl MeasureGive<'_> {
    /// How much the step has widened the gap between anchors that are locked together. A blow in its last substep does
    /// that before the joint has any load to show for it.
    #[inline(always)]
    fn opened<F: Lanes>(&self, batch: &JointBatch, part: Part<F>) -> F {
        let [a, b] = gather_displacements(part, &self.bodies.displacements, &batch.plan.rows);
        let ([first, second], start) = (part.get(&batch.start_levers), part.get(&batch.start_gap));
        let end = start + (b.shift - a.shift) + (b.turn.rotate(second) - second) - (a.turn.rotate(first) - first);
        let opened = end.length() - start.length();
        let Some(frames) = batch.frames.map(|index| &self.frames[index as usize]) else { return opened };
        let locked = part.get(&frames.locked[0]);
        F::select(locked.dot(locked).less(F::splat(3.0)), F::zero(), opened)
    }
}

#[derive(Clone, Copy)]
struct MeasurePower<'a> {
    frames: &'a [Frames],
    axes: &'a [Axis],
    velocities: [&'a [Pack]; 2],
    softness: Softness,
}

impl Pass<JointBatch> for MeasurePower<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        for (velocities, out) in self.velocities.into_iter().zip(&mut batch.powers) {
            let velocities = gather_velocities(part, velocities, &batch.plan.rows);
            let relative = Spatial::relative(&velocities, &part.get(&batch.levers));
            let mut power =
                part.get(&batch.impulse).dot(relative.linear - lock_target(part.get(&batch.error), &self.softness));
            if let Some(frames) = batch.frames.map(|index| &self.frames[index as usize]) {
                let excess = relative.angular - lock_target(part.get(&frames.error), &self.softness);
                power = power + part.get(&frames.impulse).dot(excess);
            }
            for axis in self.axes[batch.axes.clone()].iter().filter(|axis| axis.has_rows()) {
                let speed = Spatial::speed(&part.get(&axis.jacobian), &velocities);
                for row in axis.rows.iter().filter(|row| row.is_used) {
                    power = power + part.get(&row.impulse) * (speed - part.get(&row.target));
                }
            }
            part.set(out, power);
        }
    }
}
