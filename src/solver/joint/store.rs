//! Caches the joints' forces when a step ends, and reports those that broke.

use super::coordinates::Coordinate;
use super::prepare::{TWIST, find, for_each_row};
use super::refresh::{stance_of, tally};
use super::{Axis, Frames, JointBatch, Joints};
use crate::api::{AXIS_DISTANCE, Reaction};
use crate::math::Vec3;
use crate::simd::{Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::sides::gather_displacements;
use crate::state::{NONE, State};

impl Joints {
    pub fn store(&mut self, state: &mut State, bodies: &Bodies, schedule: &Schedule) {
        let (frames, axes) = (&mut self.frames[..], &mut self.axes[..]);
        schedule.simd.pass(&mut self.batches, Finish { frames, axes, displacements: &bodies.displacements });

        let (per_substep, per_step) = (1.0 / schedule.substep, 1.0 / schedule.step);
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        let force = |impulse: Vec3, rate: f32| if impulse.is_finite() { impulse * rate } else { Vec3::ZERO };
        for batch in &self.batches {
            for (lane, &index) in batch.plan.items().iter().enumerate() {
                let (lane, joint) = (Part::lane(lane), &mut state.joints[index]);
                joint.cached = Reaction { force: force(lane.get(&batch.impulse), per_substep), torque: Vec3::ZERO };
                joint.reaction =
                    Reaction { force: force(lane.get(&batch.total_impulse), per_step), torque: Vec3::ZERO };
                let Some(frames) = batch.frames.map(|frames| &self.frames[frames as usize]) else { continue };
                joint.cached.torque = force(lane.get(&frames.impulse), per_substep);
                joint.reaction.torque = force(lane.get(&frames.total_impulse), per_step);
                if joint.controls == NONE {
                    continue;
                }

                let (axes, controls) = (&self.axes[batch.axes.clone()], &mut state.controls[joint.controls]);
                let mut forces = [[0.0; 3]; crate::api::AXES];
                let mut slip = controls.axes[AXIS_DISTANCE as usize].position;
                for_each_row(joint, controls, |coordinate, index, row| {
                    let axis = &axes[find(axes, coordinate)];
                    forces[index][row] = finite(lane.get(&axis.rows[row].impulse) * per_substep);
                    if coordinate == Coordinate::Teeth {
                        slip = finite(lane.get(&axis.position));
                    }
                });
                controls.axes.iter_mut().zip(forces).for_each(|(control, forces)| control.forces = forces);
                controls.axes[AXIS_DISTANCE as usize].position = slip;
                if !joint.is_locked(TWIST) {
                    controls.axes[TWIST].position = finite(lane.get(&axes[find(axes, Coordinate::Twist)].position));
                }
                if controls.options.breaks_under(&joint.reaction) {
                    state.broken_joints.push(state.joints.handle(index));
                }
            }
        }
    }
}

/// Counts the last substep's impulses, and how far it turned the gears.
struct Finish<'a> {
    frames: &'a mut [Frames],
    axes: &'a mut [Axis],
    displacements: &'a [Pack],
}

impl Pass<JointBatch> for Finish<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        tally(batch, self.frames, self.axes, part);
        let teeth = self.axes[batch.axes.clone()].iter_mut().find(|axis| axis.coordinate == Coordinate::Teeth);
        if let (Some(axis), Some(frames)) = (teeth, batch.frames) {
            let moved = gather_displacements(part, self.displacements, &batch.plan.rows);
            let stance = stance_of(batch, &self.frames[frames as usize], part, &moved);
            part.set(&mut axis.position, stance.measure(Coordinate::Teeth, &part.get(&axis.shape), F::zero()).0);
        }
    }
}
