//! How much the joints' impulses resist a velocity.

use super::iteration::lock_target;
use super::{Axis, Frames, JointBatch, Joints};
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::schedule::Softness;
use crate::solver::sides::{Spatial, gather_velocities};

impl Joints {
    /// Leaves in each batch's `power` what `Guard` sums.
    pub fn measure_power(&mut self, velocities: &[Pack], schedule: &Schedule) {
        let (frames, axes) = (&self.frames[..], &self.axes[..]);
        schedule.each(&mut self.batches, MeasurePower { frames, axes, velocities, softness: schedule.locks });
    }
}

#[derive(Clone, Copy)]
struct MeasurePower<'a> {
    frames: &'a [Frames],
    axes: &'a [Axis],
    velocities: &'a [Pack],
    softness: Softness,
}

impl Pass<JointBatch> for MeasurePower<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let velocities = gather_velocities(part, self.velocities, &batch.plan.rows);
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
        part.set(&mut batch.power, power);
    }
}
