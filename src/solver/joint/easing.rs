//! A stiffer spring bears more, but must not throw harder. A gap that a step begins with, as after a crash or a body that
//! was moved by hand, would snap shut at a high level and fling a taut chain. So the part of it that neither load nor
//! turning explains is closed at the pace of level 0.

use super::{Frames, JointBatch, Joints};
use crate::math::{Real, Vector};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::sides::{Spatial, apply, gather_velocities};

/// A gap counts as explained up to this many times the estimate, so that a steady one is always left alone.
const MARGIN: f32 = 2.0;

/// An error of the linear or the angular locks.
#[derive(Clone, Default)]
pub(super) struct OldGap {
    /// The most of it that is explained, and what is left of the rest.
    explained: Pack,
    left: Vector<Pack>,
}

impl OldGap {
    /// Takes it out of a substep's `error`.
    #[inline(always)]
    pub fn ease<F: Lanes>(&mut self, error: &mut Vector<Pack>, part: Part<F>, is_first: bool, schedule: &Schedule) {
        let whole = part.get(&*error);
        let old = if is_first { whole - whole.no_longer_than(part.get(&self.explained)) } else { part.get(&self.left) };
        let closed = (schedule.joint.bias_rate * schedule.substep * schedule.push_out_share).at_most(1.0);
        let left = old * F::splat(1.0 - closed);
        part.set(&mut self.left, left);
        part.set(error, whole - left);
    }
}

impl Schedule {
    /// Whether its locks are springs or trees above level 0.
    pub(super) fn eases_gaps(&self) -> bool {
        self.push_out_share < 1.0 && (self.has_trees || self.locks.impulse_scale > 0.0)
    }
}

impl Joints {
    pub(super) fn explain_gaps(&mut self, bodies: &Bodies, schedule: &Schedule) {
        schedule.each(&mut self.batches, Explain { frames: &self.frames, velocities: &bodies.velocities, schedule });
    }
}

#[derive(Clone, Copy)]
struct Explain<'a> {
    frames: &'a [Frames],
    velocities: &'a [Pack],
    schedule: &'a Schedule,
}

impl Pass<JointBatch> for Explain<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let (levers, Schedule { locks, substep, .. }) = (part.get(&batch.start_levers), self.schedule);
        part.set(&mut batch.levers, levers);
        let mut impulse = Spatial { linear: part.get(&batch.impulse), angular: Vector::zero() };
        if let Some(frames) = batch.frames {
            impulse.angular = part.get(&self.frames[frames as usize].impulse);
        }
        let mut yielded = [Spatial { linear: Vector::zero(), angular: Vector::zero() }; 2];
        apply(&mut yielded, &part.get(&batch.masses), &levers, &impulse);
        let (yielded, [a, b]) =
            (Spatial::relative(&yielded, &levers), gather_velocities(part, self.velocities, &batch.plan.rows));
        let swerve = a.angular.cross(a.angular.cross(levers[0])) - b.angular.cross(b.angular.cross(levers[1]));

        let (softness, leaks) =
            (part.get(&batch.crowding) * F::splat(locks.impulse_scale / locks.mass_scale), batch.tree_compliance(part));
        let causes =
            [[yielded.linear, impulse.linear, swerve], [yielded.angular, impulse.angular, a.angular.cross(b.angular)]];
        for ((gap, [yielded, impulse, swerve]), leak) in batch.old_gaps.iter_mut().zip(causes).zip(leaks) {
            // The speed at which the sides would part if the error did not draw them together.
            let parting =
                yielded.length() * softness + impulse.length() * leak + swerve.length() * F::splat(0.5 * substep);
            part.set(&mut gap.explained, parting * F::splat(MARGIN * locks.bias_rate.inverse_or_zero()));
        }
    }
}
