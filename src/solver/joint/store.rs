//! Caches the joints' forces when a step ends.

use super::coordinates::Coordinate;
use super::prepare::{find, for_each_row, free_twist};
use super::refresh::{stance_of, tally};
use super::{Axis, DRIVE, Frames, JointBatch, Joints, MAX_PULL_SPEED};
use crate::api::{AXIS_DISTANCE, AXIS_X, DRIVE_POSITION, Reaction};
use crate::jobs::{Shared, forks};
use crate::math::{Vec3, Vector};
use crate::simd::{Lanes, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::solver::parallel::BATCH_GRAIN;
use crate::solver::records::Records;
use crate::solver::sides::{gather_displacements, gather_velocities};
use crate::state::NONE;

/// A lever that turns by more radians than this in a substep makes the cached force point the wrong way. Applying it
/// would then add energy, and so grow without bound.
const WILD_TURN: f32 = 0.9;
/// Levers shorter than this, in metres, may turn faster, as that of a wheel does.
const SHORT_LEVER: f32 = 0.01;

impl Joints {
    pub fn finish(&mut self, bodies: &Bodies, schedule: &Schedule) {
        let (frames, axes) = (Shared::new(&mut self.frames), Shared::new(&mut self.axes));
        schedule.each(&mut self.batches, Finish { frames, axes, bodies, schedule, tallies: self.has_impulses });
    }

    /// The mean over the step, after `finish`.
    pub(super) fn reaction(&self, batch: &JointBatch, lane: Part<f32>, schedule: &Schedule) -> Reaction {
        let torque = batch.frames.map_or(Vec3::ZERO, |frames| lane.get(&self.frames[frames as usize].total_impulse));
        Reaction {
            force: force(lane.get(&batch.total_impulse), 1.0 / schedule.step),
            torque: force(torque, 1.0 / schedule.step),
        }
    }

    /// The same, and the levers at which it acted.
    pub fn mean_force(&self, batch: usize, lane: usize, schedule: &Schedule) -> (Reaction, [Vec3; 2]) {
        let (batch, lane) = (&self.batches[batch], Part::lane(lane));
        let [first, second] = lane.get(&batch.start_levers);
        (self.reaction(batch, lane, schedule), [first + lane.get(&batch.start_gap), second])
    }

    pub fn store(&self, state: &mut Records, schedule: &Schedule) {
        schedule.each_chunk(0..self.batches.len(), BATCH_GRAIN, state, |_, range, state| {
            self.write_back(&self.batches[range], state, schedule)
        });
    }

    fn write_back(&self, batches: &[JointBatch], mut state: Records, schedule: &Schedule) {
        let per_substep = 1.0 / schedule.substep;
        let finite = |number: f32| if number.is_finite() { number } else { 0.0 };
        for (place, batch) in batches.iter().enumerate() {
            if let Some(later) = batches.get(place + 2) {
                later.plan.items().iter().for_each(|&joint| state.joints.prefetch(joint));
            }
            for (lane, index) in batch.plan.lanes() {
                let (lane, joint) = (Part::lane(lane), &mut state.joints[index]);
                let frames = batch.frames.map(|frames| &self.frames[frames as usize]);
                if !schedule.pace.is_sliver {
                    let torque = frames.map_or(Vec3::ZERO, |frames| force(lane.get(&frames.impulse), per_substep));
                    joint.cached = Reaction { force: force(lane.get(&batch.impulse), per_substep), torque };
                }
                joint.reaction = self.reaction(batch, lane, schedule);
                let Some(frames) = frames.filter(|_| joint.controls != NONE) else { continue };

                let (axes, controls) = (&self.axes[batch.axes.clone()], &mut state.controls[joint.controls]);
                let mut forces = [[0.0; 3]; crate::api::AXES];
                let mut slip = controls.axes[AXIS_DISTANCE as usize].position;
                let mut is_travelling = false;
                for_each_row(joint, controls, |coordinate, index, row| {
                    let axis = &axes[find(axes, coordinate)];
                    forces[index][row] = finite(lane.get(&axis.rows[row].impulse) * per_substep);
                    let def = &controls.axes[index].def;
                    if row == DRIVE && def.drive == DRIVE_POSITION && def.target_speed != 0.0 {
                        is_travelling |= axis.rows[row].aimed_speed(lane).abs() > 0.5 * def.target_speed.abs();
                    }
                    if coordinate == Coordinate::Teeth {
                        slip = finite(lane.get(&axis.position));
                    }
                });
                if !schedule.pace.is_sliver {
                    controls.axes.iter_mut().zip(forces).for_each(|(control, forces)| control.forces = forces);
                }
                controls.axes[AXIS_DISTANCE as usize].position = slip;
                controls.is_travelling = is_travelling;
                if controls.path.is_some() {
                    controls.axes[AXIS_X as usize].position = finite(lane.get(&frames.curve.distance));
                }
                if let Some(twist) = free_twist(joint) {
                    controls.axes[twist].position = finite(lane.get(&axes[find(axes, Coordinate::Twist)].position));
                }
            }
        }
    }
}

#[inline]
fn force(impulse: Vec3, rate: f32) -> Vec3 {
    if impulse.is_finite() { impulse * rate } else { Vec3::ZERO }
}

/// Counts the last substep's impulses, and how far it turned the gears.
struct Finish<'a> {
    frames: Shared<'a, Frames>,
    axes: Shared<'a, Axis>,
    bodies: &'a Bodies,
    schedule: &'a Schedule,
    tallies: bool,
}

forks!(Finish<'_> { frames, axes });

impl Pass<JointBatch> for Finish<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        if self.tallies {
            tally(batch, &mut self.frames, &self.axes, part);
        }
        self.forget_if_wild(batch, part);
        let teeth = self.axes[batch.axes.clone()].iter_mut().find(|axis| axis.coordinate == Coordinate::Teeth);
        if let (Some(axis), Some(frames)) = (teeth, batch.frames) {
            let moved = gather_displacements(part, &self.bodies.displacements, &batch.plan.rows);
            let stance = stance_of(batch, &self.frames[frames as usize], part, &moved);
            part.set(&mut axis.position, stance.measure(Coordinate::Teeth, &part.get(&axis.shape), F::zero()).0);
        }
    }
}

impl Finish<'_> {
    #[inline(always)]
    fn forget_if_wild<F: Lanes>(&mut self, batch: &mut JointBatch, part: Part<F>) {
        let (velocities, levers) =
            (gather_velocities(part, &self.bodies.velocities, &batch.plan.rows), part.get(&batch.levers));
        let mut excess = [F::zero(); 2];
        for side in 0..2 {
            let swing = velocities[side].angular.cross(levers[side]) * F::splat(self.schedule.substep / WILD_TURN);
            excess[side] = swing.length_squared() - levers[side].length_squared();
        }
        // A joint that is torn so far apart may never close, and its force would only pile up.
        let pull = part.get(&batch.error).length_squared()
            * F::splat(self.schedule.locks.bias_rate * self.schedule.locks.bias_rate);
        let is_torn = F::splat(MAX_PULL_SPEED * MAX_PULL_SPEED).less(pull);
        let is_wild = is_torn | F::splat(SHORT_LEVER * SHORT_LEVER).less(excess[0].at_least(excess[1]));
        if F::bits(is_wild) == 0 {
            return;
        }
        let impulse = Vector::select(is_wild, Vector::zero(), part.get(&batch.impulse));
        part.set(&mut batch.impulse, impulse);
        if let Some(frames) = batch.frames.map(|index| &mut self.frames[index as usize]) {
            let impulse = Vector::select(is_wild, Vector::zero(), part.get(&frames.impulse));
            part.set(&mut frames.impulse, impulse);
        }
        for row in self.axes[batch.axes.clone()].iter_mut().flat_map(|axis| &mut axis.rows) {
            let impulse = F::select(is_wild, F::zero(), part.get(&row.impulse));
            part.set(&mut row.impulse, impulse);
        }
    }
}
