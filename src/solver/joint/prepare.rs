//! Fills batches from the joints' records when a step begins, and caches their forces when it ends.

use super::{AngularLock, ControlledAxis, JointBatch, Joints, NO_LIMIT, SwingTwist, angle_of};
use crate::api::AXIS_ANGULAR_X;
use crate::graph::Batch;
use crate::math::{Quat, Quaternion, Vec3};
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::bodies::Bodies;
use crate::state::{AxisControl, NONE, State};

const TWIST: usize = AXIS_ANGULAR_X as usize;

impl Joints {
    pub fn prepare(&mut self, state: &State, plan: &[Batch], bodies: &Bodies, schedule: &Schedule) {
        self.batches.clear();
        self.angular_locks.clear();
        self.axes.clear();
        self.batches.resize_with(plan.len(), JointBatch::default);
        for (index, plan) in plan.iter().enumerate() {
            self.batches[index].plan = *plan;
            for (lane, &joint) in plan.items().iter().enumerate() {
                self.fill_lane(index, Part::lane(lane), state, joint, schedule.substep);
            }
        }
        schedule.simd.pass(&mut self.batches, LoadMasses(bodies));
    }

    #[inline]
    fn fill_lane(&mut self, batch: usize, lane: Part<f32>, state: &State, joint: u32, substep: f32) {
        let (batch, joint) = (&mut self.batches[batch], &state.joints[joint]);
        let bodies = joint.bodies.map(|body| &state.bodies[body]);
        let place = |side: usize| {
            let (pose, anchor) = (&bodies[side].pose, joint.frames[side].position);
            let (centre, arm) = (state.movers[bodies[side].moving_part()].inertia.centre, pose.rotation.rotate(anchor));
            let lever = match batch.plan.rows[side][lane.first] {
                0 => Vec3::ZERO,
                _ if centre == Vec3::ZERO => arm,
                _ => pose.rotation.rotate(anchor - centre),
            };
            (pose.position + arm.to_f64(), lever)
        };
        let ((anchor_a, lever_a), (anchor_b, lever_b)) = (place(0), place(1));
        lane.set(&mut batch.start_levers, [lever_a, lever_b]);
        lane.set(&mut batch.start_error, (anchor_b - anchor_a).to_f32());
        lane.set(&mut batch.impulse, joint.force * substep);

        let locked = joint.angular_locks();
        if locked == Vec3::ZERO {
            return;
        }
        let frames = [0, 1].map(|side| bodies[side].pose.rotation * joint.frames[side].rotation);
        let lock = claim(&mut batch.angular_lock, &mut self.angular_locks);
        lane.set(&mut lock.start_frames, frames);
        lane.set(&mut lock.locked, locked);
        lane.set(&mut lock.impulse, joint.torque * substep);
        if joint.controls != NONE {
            fill_twist(
                claim(&mut batch.twist, &mut self.axes),
                lane,
                &state.controls[joint.controls][TWIST],
                frames,
                substep,
            );
        }
    }

    pub fn store(&self, state: &mut State, schedule: &Schedule) {
        let per_substep = 1.0 / schedule.substep;
        for batch in &self.batches {
            for (lane, &joint) in batch.plan.items().iter().enumerate() {
                let (lane, joint) = (Part::lane(lane), &mut state.joints[joint]);
                let cached = |impulse: Vec3| if impulse.is_finite() { impulse * per_substep } else { Vec3::ZERO };
                joint.force = cached(lane.get(&batch.impulse));
                if let Some(lock) = batch.angular_lock {
                    joint.torque = cached(lane.get(&self.angular_locks[lock as usize].impulse));
                }
                if let Some(twist) = batch.twist.filter(|_| joint.controls != NONE) {
                    let (axis, control) = (&self.axes[twist as usize], &mut state.controls[joint.controls][TWIST]);
                    let row = Vec3::new(lane.get(&axis.motor.impulse), lane.get(&axis.limit.impulse), 0.0);
                    Vec3 { x: control.motor_force, y: control.limit_force, .. } = cached(row);
                    control.position = Some(lane.get(&axis.position)).filter(|angle| angle.is_finite()).unwrap_or(0.0);
                }
            }
        }
    }
}

fn fill_twist(axis: &mut ControlledAxis, lane: Part<f32>, control: &AxisControl, frames: [Quat; 2], substep: f32) {
    let half_angle = SwingTwist::between(frames).twist;
    lane.set(&mut axis.start_half_angle, half_angle);
    lane.set(&mut axis.start_position, control.unwrap(angle_of(half_angle)));
    if control.max_motor_force > 0.0 {
        let most = control.max_motor_force * substep;
        axis.motor.is_used = true;
        lane.set(&mut axis.motor.target, control.motor_speed);
        lane.set(&mut axis.motor.bounds, [-most, most]);
        lane.set(&mut axis.motor.impulse, (control.motor_force * substep).clamp(-most, most));
    }
    if let Some(range) = control.limit {
        axis.limit.is_used = true;
        lane.set(&mut axis.range, range);
        lane.set(&mut axis.limit.impulse, control.limit_force * substep);
    }
}

/// The batch's item in `items`, which is added when the first lane needs it.
#[inline]
fn claim<'a, T: Default>(index: &mut Option<u32>, items: &'a mut Vec<T>) -> &'a mut T {
    let index = *index.get_or_insert_with(|| {
        items.push(T::default());
        items.len() as u32 - 1
    });
    &mut items[index as usize]
}

impl Default for AngularLock {
    /// Locks nothing.
    fn default() -> Self {
        let identity = Quaternion::new(Pack::ZERO, Pack::ZERO, Pack::ZERO, Pack([1.0; LANES]));
        AngularLock {
            block: Default::default(),
            error: Default::default(),
            impulse: Default::default(),
            axes: Default::default(),
            locked: Default::default(),
            start_frames: [identity; 2],
        }
    }
}

impl Default for ControlledAxis {
    /// Has no motor and no limit.
    fn default() -> Self {
        ControlledAxis {
            direction: Default::default(),
            reaction: Default::default(),
            mass: Pack::ZERO,
            motor: Default::default(),
            limit: Default::default(),
            position: Pack::ZERO,
            range: [Pack([-NO_LIMIT; LANES]), Pack([NO_LIMIT; LANES])],
            start_position: Pack::ZERO,
            start_half_angle: Default::default(),
        }
    }
}

struct LoadMasses<'a>(&'a Bodies);

impl Pass<JointBatch> for LoadMasses<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, _: usize, batch: &mut JointBatch, part: Part<F>) {
        let rows = &batch.plan.rows;
        part.set(&mut batch.masses, [self.0.inverse_mass(part, &rows[0]), self.0.inverse_mass(part, &rows[1])]);
    }
}
