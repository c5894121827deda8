//! Projected Gauss-Seidel over the joints, a block at a time.

use super::{Axis, BoundedRow, Frames, JointBatch, Joints, MAX_PULL_SPEED};
use crate::jobs::{Block, Fork, Shared, forks};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::rule::{Plain, Rule, Update};
use crate::solver::schedule::Softness;
use crate::solver::sides::{Spatial, apply, gather_velocities, scatter_velocities};

impl Joints {
    pub fn iterate(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        let (batches, solve) = self.pass(Plain, bodies, schedule);
        schedule.by_colour(batches, solve);
    }

    /// For just after a tree's solve, which leaves the locks nothing to do.
    pub fn iterate_rows(&mut self, bodies: &mut Bodies, schedule: &Schedule) {
        if !self.axes.is_empty() {
            let (batches, solve) = self.pass(Plain, bodies, schedule);
            schedule.by_colour(batches, SolveRows(solve));
        }
    }

    pub fn iterate_by(&mut self, rule: impl Rule, bodies: &mut Bodies, schedule: &Schedule) {
        let (batches, solve) = self.pass(rule, bodies, schedule);
        schedule.simd.pass(batches, solve);
    }

    fn pass<'a, R>(
        &'a mut self,
        rule: R,
        bodies: &'a mut Bodies,
        schedule: &Schedule,
    ) -> (&'a mut [JointBatch], Solve<'a, R>) {
        let (frames, axes) = (Shared::new(&mut self.frames), Shared::new(&mut self.axes));
        let velocities = Shared::new(&mut bodies.velocities);
        (
            &mut self.batches,
            Solve { frames, axes, velocities, softness: schedule.locks, has_trees: schedule.has_trees, rule },
        )
    }
}

struct Solve<'a, R> {
    rule: R,
    frames: Shared<'a, Frames>,
    axes: Shared<'a, Axis>,
    velocities: Shared<'a, Pack>,
    softness: Softness,
    has_trees: bool,
}

forks!(@[R: Copy + Sync] Solve<'_, R> { frames, axes, velocities });

/// The velocity with which locked axes answer their error.
#[inline(always)]
pub(super) fn lock_target<F: Real>(error: Vector<F>, softness: &Softness) -> Vector<F> {
    let most = Vector::splat(F::splat(MAX_PULL_SPEED));
    (error * F::splat(-softness.bias_rate)).at_least(-most).at_most(most)
}

impl<R: Rule> Pass<JointBatch> for Solve<'_, R> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut JointBatch, part: Part<F>) {
        let rule = &mut self.rule;
        rule.begin(index);
        let mut velocities = gather_velocities(part, &self.velocities, &batch.plan.rows);
        let levers = part.get(&batch.levers);
        let relative = Spatial::relative(&velocities, &levers);
        let impulse_scale = part.get(&batch.impulse_scale);
        let mass_scale = F::one() - impulse_scale;
        let (mut linear, mut target) = (part.get(&batch.impulse), lock_target(part.get(&batch.error), &self.softness));
        // It must agree with a tree's solve, or a light link at rest would be left with a speed.
        let mut compliance = [F::zero(); 2];
        if self.has_trees {
            compliance = batch.tree_compliance(part);
            target -= linear * compliance[0];
        }
        let shortfall = (target - relative.linear) * mass_scale;

        if let Some(frames) = batch.frames {
            let frames = &mut self.frames[frames as usize];
            let mut angular = part.get(&frames.impulse);
            let target = lock_target(part.get(&frames.error), &self.softness) - angular * compliance[1];
            let shortfall = Spatial { linear: shortfall, angular: (target - relative.angular) * mass_scale };
            let needed = part.get(&frames.block).impulse_for(&part.get(&batch.mass), &shortfall);
            let mut own = Spatial { linear, angular };
            for axis in self.axes[batch.axes.clone()].iter().filter(|axis| axis.has_rows()) {
                let (reaction, held) = (part.get(&axis.reaction), axis.impulse(part) * part.get(&axis.rigid_share));
                own.linear -= reaction.linear * held;
                own.angular -= reaction.angular * held;
            }
            let change = Spatial {
                linear: needed.linear - own.linear * impulse_scale,
                angular: needed.angular - own.angular * impulse_scale,
            };
            // The rows below take the block as solved, so a rule may not overshoot it.
            let (change, passed) =
                if batch.axes.is_empty() { rule.unbounded(change) } else { (change, rule.passed(change)) };
            apply(&mut velocities, &part.get(&batch.masses), &levers, &passed);
            (linear, angular) = (linear + change.linear, angular + change.angular);

            let mut impulse = Spatial { linear, angular };
            solve_axes(rule, &mut self.axes[batch.axes.clone()], part, &mut velocities, &mut impulse);
            Spatial { linear, angular } = impulse;
            part.set(&mut frames.impulse, angular);
        } else {
            let change = part.get(&batch.mass).apply(shortfall) - linear * impulse_scale;
            let (change, passed) = rule.unbounded(Spatial { linear: change, angular: Vector::zero() });
            apply(&mut velocities, &part.get(&batch.masses), &levers, &passed);
            linear += change.linear;
        }
        part.set(&mut batch.impulse, linear);
        scatter_velocities(part, &mut self.velocities, &batch.plan.rows, velocities);
    }
}

struct SolveRows<'a>(Solve<'a, Plain>);

impl Fork for SolveRows<'_> {
    fn fork(&self, block: Block) -> Self {
        SolveRows(self.0.fork(block))
    }
}

impl Pass<JointBatch> for SolveRows<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (Solve { frames, axes, velocities: rows, .. }, Some(index)) = (&mut self.0, batch.frames) else { return };
        let (frames, mut velocities) = (&mut frames[index], gather_velocities(part, rows, &batch.plan.rows));
        let mut impulse = Spatial { linear: part.get(&batch.impulse), angular: part.get(&frames.impulse) };
        solve_axes(&mut Plain, &mut axes[batch.axes.clone()], part, &mut velocities, &mut impulse);
        part.set(&mut batch.impulse, impulse.linear);
        part.set(&mut frames.impulse, impulse.angular);
        scatter_velocities(part, rows, &batch.plan.rows, velocities);
    }
}

/// Adds the locks' reactions to `locks`.
#[inline(always)]
fn solve_axes<F: Lanes>(
    rule: &mut impl Rule,
    axes: &mut [Axis],
    part: Part<F>,
    velocities: &mut [Spatial<F>; 2],
    locks: &mut Spatial<F>,
) {
    for axis in axes.iter_mut().filter(|axis| axis.has_rows()) {
        let mass = part.get(&axis.mass);
        let momentum = mass * Spatial::speed(&part.get(&axis.jacobian), velocities);
        let (mut change, mut passed) = (F::zero(), F::zero());
        for row in axis.rows.iter_mut().filter(|row| row.is_used) {
            let update = solve_row(rule, row, part, mass, momentum + passed);
            (change, passed) = (change + update.change, passed + update.passed);
        }
        Spatial::add_scaled(velocities, &part.get(&axis.response), passed);
        *locks = *locks + part.get(&axis.reaction) * change;
    }
}

#[inline(always)]
fn solve_row<F: Lanes>(rule: &mut impl Rule, row: &mut BoundedRow, part: Part<F>, mass: F, momentum: F) -> Update<F> {
    let (old, [lower, upper]) = (part.get(&row.impulse), part.get(&row.bounds));
    let mass_scale = F::one() / (F::one() + mass * part.get(&row.compliance));
    let aim = rule.aim(part, old, (old - momentum) * mass_scale + (mass * mass_scale) * part.get(&row.target));
    let new = aim.value.within(lower, upper);
    part.set(&mut row.impulse, new);
    rule.update(aim.only_if(lower.less(upper)), new - old)
}
