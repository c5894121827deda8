//! A stiffer spring bears more, but must not throw harder. A gap that a step begins with, as after a crash or a body that
//! was moved by hand, would snap shut at a high level and fling a taut chain. So the part of it that neither load nor
//! turning explains is closed at the pace of level 0.

use super::{JointBatch, Joints};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::sides::{Spatial, apply, gather_velocities};

/// A gap counts as explained up to this many times the estimate, so that a steady one is always left alone.
const MARGIN: f32 = 2.0;

impl Joints {
    /// Cuts each batch's `old_gap` down to what is unexplained.
    pub(super) fn find_old_gaps(&mut self, bodies: &Bodies, schedule: &Schedule) {
        schedule.each(&mut self.batches, FindOldGaps { velocities: &bodies.velocities, schedule });
    }
}

impl Schedule {
    /// Whether its locks are springs or trees above level 0.
    pub(super) fn eases_gaps(&self) -> bool {
        self.push_out_share < 1.0 && (self.has_trees || self.locks.impulse_scale > 0.0)
    }

    /// The share of an old gap that a substep leaves.
    pub(super) fn old_gap_kept(&self) -> f32 {
        1.0 - (self.joint.bias_rate * self.substep * self.push_out_share).at_most(1.0)
    }
}

#[derive(Clone, Copy)]
struct FindOldGaps<'a> {
    velocities: &'a [Pack],
    schedule: &'a Schedule,
}

impl Pass<JointBatch> for FindOldGaps<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (levers, Schedule { locks, substep, .. }) = (part.get(&batch.start_levers), self.schedule);
        part.set(&mut batch.levers, levers);
        let impulse = Spatial { linear: part.get(&batch.impulse), angular: Vector::zero() };
        let mut yielded = [Spatial { linear: Vector::zero(), angular: Vector::zero() }; 2];
        apply(&mut yielded, &part.get(&batch.masses), &levers, &impulse);
        // The speeds at which the anchors would part if the gap did not draw them together.
        let softness = part.get(&batch.crowding) * F::splat(locks.impulse_scale / locks.mass_scale);
        let mut parting = Spatial::relative(&yielded, &levers).linear.length() * softness
            + impulse.linear.length() * batch.tree_compliance(part)[0];
        for (velocity, lever) in gather_velocities(part, self.velocities, &batch.plan.rows).iter().zip(levers) {
            parting =
                parting + velocity.angular.cross(velocity.angular.cross(lever)).length() * F::splat(0.5 * substep);
        }
        let (gap, explained) =
            (part.get(&batch.old_gap), parting * F::splat(MARGIN * locks.bias_rate.inverse_or_zero()));
        part.set(&mut batch.old_gap, gap - gap.no_longer_than(explained));
    }
}
