//! Projected Gauss-Seidel over the joints, a block at a time.

use super::{AngularLock, BoundedRow, ControlledAxis, JointBatch, Joints};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::rule::{Plain, Rule, Update};
use crate::solver::schedule::Softness;
use crate::solver::sides::{Spatial, apply, gather_velocities, scatter_velocities};

impl Joints {
    pub fn sweep(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        self.sweep_by(Plain, bodies, schedule);
    }

    pub fn sweep_by(&mut self, rule: impl Rule, bodies: &mut Bodies, schedule: &Schedule) {
        let (angular_locks, axes) = (&mut self.angular_locks[..], &mut self.axes[..]);
        let velocities = &mut bodies.velocities[..];
        schedule
            .simd
            .pass(&mut self.batches, Solve { angular_locks, axes, velocities, softness: schedule.joint, rule });
    }
}

struct Solve<'a, R> {
    angular_locks: &'a mut [AngularLock],
    axes: &'a mut [ControlledAxis],
    velocities: &'a mut [Pack],
    softness: Softness,
    rule: R,
}

impl<R: Rule> Pass<JointBatch> for Solve<'_, R> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut JointBatch, part: Part<F>) {
        let rule = &mut self.rule;
        rule.begin(index);
        let mut velocities = gather_velocities(part, self.velocities, &batch.plan.rows);
        let levers = part.get(&batch.levers);
        let relative = Spatial::relative(&velocities, &levers);
        let (firmness, leak) = (F::splat(self.softness.firmness), F::splat(self.softness.leak));
        let shortfall = (part.get(&batch.target) - relative.linear) * firmness;
        let mut linear = part.get(&batch.impulse);

        if let Some(lock) = batch.angular_lock {
            let lock = &mut self.angular_locks[lock as usize];
            let mut angular = part.get(&lock.impulse);
            let target = part.get(&lock.error) * F::splat(-self.softness.rate);
            let shortfall = Spatial { linear: shortfall, angular: (target - relative.angular) * firmness };
            let needed = part.get(&lock.block).impulse_for(&part.get(&batch.mass), &shortfall);
            let change = Spatial { linear: needed.linear - linear * leak, angular: needed.angular - angular * leak };
            let (change, passed) = rule.unbounded(change);
            apply(&mut velocities, &part.get(&batch.masses), &levers, &passed);
            (linear, angular) = (linear + change.linear, angular + change.angular);

            let axis = batch.twist.map(|axis| &mut self.axes[axis as usize]);
            if let Some(axis) = axis.filter(|axis| axis.motor.is_used | axis.limit.is_used) {
                let (direction, mass) = (part.get(&axis.direction), part.get(&axis.mass));
                let speed = (velocities[1].angular - velocities[0].angular).dot(direction);
                // The limit comes last, so that it overrules the motor.
                let driven = solve_row(rule, &mut axis.motor, part, mass, speed * mass);
                let limited = solve_row(rule, &mut axis.limit, part, mass, speed * mass + driven.passed);
                let (total, passed) = (driven.change + limited.change, driven.passed + limited.passed);
                let reaction = part.get(&axis.reaction);
                let change =
                    Spatial { linear: reaction.linear * passed, angular: (reaction.angular + direction) * passed };
                apply(&mut velocities, &part.get(&batch.masses), &levers, &change);
                (linear, angular) = (linear + reaction.linear * total, angular + reaction.angular * total);
            }
            part.set(&mut lock.impulse, angular);
        } else {
            let change = part.get(&batch.mass).apply(shortfall) - linear * leak;
            let (change, passed) = rule.unbounded(Spatial { linear: change, angular: Vector::zero() });
            apply(&mut velocities, &part.get(&batch.masses), &levers, &passed);
            linear += change.linear;
        }
        part.set(&mut batch.impulse, linear);
        scatter_velocities(part, self.velocities, &batch.plan.rows, velocities);
    }
}

#[inline(always)]
fn solve_row<F: Lanes>(rule: &mut impl Rule, row: &mut BoundedRow, part: Part<F>, mass: F, momentum: F) -> Update<F> {
    if !row.is_used {
        return Update { change: F::zero(), passed: F::zero() };
    }
    let (old, [lower, upper]) = (part.get(&row.impulse), part.get(&row.bounds));
    let aim = rule.aim(part, old, (old + mass * part.get(&row.target) - momentum) * (F::one() - part.get(&row.leak)));
    let new = aim.value.within(lower, upper);
    part.set(&mut row.impulse, new);
    rule.update(aim, new - old)
}
