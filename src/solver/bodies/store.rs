//! Gives the bodies their new poses and velocities when a step ends, and times their rest.

use super::{AHEAD, Bodies, Constants, fluid, gyroscope, is_gyroscopic, rotors};
use crate::api::{MAX_COORDINATE, Velocity, WorldDef};
use crate::graph::ClusterPlan;
use crate::math::{Quat, Quaternion, Real, Vec3, Vector};
use crate::simd::{Kernel, LANES, Lanes, Pack, Part};
use crate::solver::Schedule;
use crate::solver::effort::Judge;
use crate::solver::parallel::BODY_GRAIN;
use crate::solver::records::Records;
use crate::solver::sides::{Displacement, Spatial};
use crate::state::{Lever, MotionState};
use std::ops::Range;

/// A body is under a net force if it gains speed at this share of the rate that its weight and forces would give it
/// alone. A ball does so on a slope of a twelfth of a degree.
const UNBALANCED: f32 = 1e-3;
/// A body that touches another and turns by fewer radians than this in a step feels no gyroscopic torque that shows.
const RESTING_TURN: f32 = 1e-3;

impl Bodies {
    pub fn store(&self, state: &mut Records, plan: ClusterPlan, judge: &Judge, schedule: &Schedule) {
        let count = (1 + plan.motions.len()).div_ceil(LANES);
        schedule.each_chunk(0..count, schedule.pool.grain(count, BODY_GRAIN / LANES), state, |_, batches, state| {
            schedule.simd.run(Store { bodies: self, state, plan, judge, schedule, batches });
        });
    }
}

struct Store<'a> {
    bodies: &'a Bodies,
    state: Records<'a>,
    plan: ClusterPlan<'a>,
    judge: &'a Judge,
    schedule: &'a Schedule,
    batches: Range<usize>,
}

/// What lanes need of eight bodies' records, and then what they leave for them.
type Rows = [[Pack; LANES]; 3];

impl Kernel for Store<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let (mut rows, mut has_demand_changed) = ([[Pack::ZERO; LANES]; 3], false);
        for batch in self.batches.clone() {
            let own = (batch * LANES).max(1)..((batch + 1) * LANES).min(1 + self.plan.motions.len());
            for row in own.clone() {
                self.read(row, &mut rows);
            }
            for part in Part::<F>::all() {
                self.finish(batch, part, &mut rows);
            }
            for row in own {
                has_demand_changed |= self.write(row, &rows);
            }
        }
        if has_demand_changed {
            self.state.mishaps.lock().has_demand_changed = true;
        }
    }
}

impl Store<'_> {
    #[inline(always)]
    fn read(&self, row: usize, rows: &mut Rows) {
        let (state, plan, lane) = (&self.state, &self.plan, row % LANES);
        if let (Some(&motion), Some(&body)) = (plan.motions.get(row + AHEAD), plan.bodies.get(row + AHEAD)) {
            state.motions.prefetch(motion);
            state.travel.prefetch(motion);
            state.bodies.prefetch(body);
        }
        let motion = &state.motions[plan.motions[row - 1]];
        let (Quat { x, y, z, w }, axes) = (state.bodies[motion.body].pose.rotation, motion.principal.axes);
        rows[0][lane] = Pack([x, y, z, w, axes.x, axes.y, axes.z, axes.w]);
        let (Vec3 { x, y, z }, centre) = (motion.principal.inverse_moments, motion.inertia.centre);
        let is_gyroscopic = f32::from(is_gyroscopic(motion) & !self.bodies.rotors.has(row));
        let is_touching = f32::from(motion.contact_colours != 0);
        rows[1][lane] = Pack([x, y, z, is_gyroscopic, centre.x, centre.y, centre.z, is_touching]);
        let Vec3 { x, y, z } = motion.core_extent;
        rows[2][lane] = Pack([x, y, z, motion.core_reach, motion.reach, 0.0, 0.0, 0.0]);
    }

    #[inline(always)]
    fn finish<F: Lanes>(&self, batch: usize, part: Part<F>, rows: &mut Rows) {
        let (zero, step, world) = (F::zero(), self.schedule.step, &self.schedule.world);
        let velocity = Spatial::from_columns(part.read_rows(&self.bodies.velocities.as_chunks().0[batch]));
        let moved = Displacement::from_columns(part.read_rows(&self.bodies.displacements.as_chunks().0[batch]));
        let [x, y, z, w, a, b, c, d] = part.read_rows(&rows[0]);
        let (start, axes) = (Quaternion::new(x, y, z, w), Quaternion::new(a, b, c, d));
        let [x, y, z, is_gyroscopic, a, b, c, is_touching] = part.read_rows(&rows[1]);
        let (inverse_moments, centre, is_touching) =
            (Vector::new(x, y, z), Vector::new(a, b, c), zero.less(is_touching));
        let [x, y, z, core_reach, reach, ..] = part.read_rows(&rows[2]);
        let lever = Lever { extent: Vector::new(x, y, z), reach: core_reach };

        let turned = moved.linearized().angular;
        let has_turned = zero.less(turned.abs().largest());
        let is_resting = is_touching & turned.length_squared().less(F::splat(RESTING_TURN * RESTING_TURN));
        let is_gyroscopic = zero.less(is_gyroscopic) & has_turned & !is_resting;
        let mut turn = Quaternion::select(moved.is_summed(), gyroscope::turn_by(turned, moved.is_summed()), moved.turn);
        let (mut rotation, mut spin) =
            (Quaternion::select(has_turned, (turn * start).normalized(), start), velocity.angular);
        if F::bits(is_gyroscopic) != 0 {
            // One with joints that a blow has made a rotor would tumble away from them.
            let is_slow = turned.length_squared().less(F::splat(4.0 * rotors::LEAST_TURN * rotors::LEAST_TURN));
            let (top, tumbles) =
                (gyroscope::Top { axes, inverse_moments }, is_gyroscopic & (moved.is_summed() | is_slow));
            if F::bits(tumbles) != 0 {
                let (end, own) = top.tumble(start, inverse_moments, turned, spin, step, tumbles);
                (rotation, spin) = (Quaternion::select(tumbles, end, rotation), Vector::select(tumbles, own, spin));
                turn = Quaternion::select(tumbles, end * start.inverse(), turn);
            }
            let kept = top.without_gain((start, velocity.angular), (rotation, spin));
            spin = Vector::select(is_gyroscopic & is_touching, kept, spin);
        }
        let (swing, chord) = lever.of_turn(rotation, turn);

        // Pushing out moves a body without leaving it any speed, and an impact does the opposite.
        let (rounding, most) = (reach - core_reach, F::splat(step * world.sleep_speed));
        let coming = (velocity.linear.length() + spin.length() * rounding) * F::splat(step)
            + lever.of(rotation, spin * F::splat(step));
        let is_slow = (moved.shift.length() + swing + chord * rounding).at_least(coming).less_or_equal(most);
        let is_finite =
            (velocity.linear.length_squared() + spin.length_squared() + rotation.w).less(F::splat(f32::MAX));
        let verdict = F::select(is_finite, F::select(is_slow, F::one(), zero), -F::one());
        // The iterations after the last move may have passed the caps again.
        let linear = velocity.linear.no_longer_than(F::splat(world.max_linear_speed));
        let spin = spin.no_longer_than(F::splat(world.max_angular_speed));
        let carried = start.rotate(centre) - rotation.rotate(centre);
        part.write_rows(&mut rows[0], [rotation.x, rotation.y, rotation.z, rotation.w, turn.x, turn.y, turn.z, turn.w]);
        part.write_rows(&mut rows[1], [linear.x, linear.y, linear.z, spin.x, spin.y, spin.z, swing, verdict]);
        part.write_rows(
            &mut rows[2],
            [moved.shift.x, moved.shift.y, moved.shift.z, zero, carried.x, carried.y, carried.z, zero],
        );
    }

    /// Returns whether the body's demand has changed.
    #[inline(always)]
    fn write(&mut self, row: usize, rows: &Rows) -> bool {
        let (state, island, lane) = (&mut self.state, self.judge.island_of[row] as usize, row % LANES);
        if self.judge.is_rejected[island] {
            return false;
        }
        let (index, demand) = (self.plan.motions[row - 1], self.judge.demands[island]);
        let is_afloat = !state.immersions.is_empty() && fluid::added_to(state, index).is_some();
        let (motion, travel) = (&mut state.motions[index], &mut state.travel[index]);
        let (pose, has_changed) =
            (&mut state.bodies[motion.body].pose, std::mem::replace(&mut motion.demand, demand) != demand);
        (motion.force, motion.torque) = (Vec3::ZERO, Vec3::ZERO);

        let ([x, y, z, _, a, b, c, _], [.., swing, verdict]) = (rows[2][lane].0, rows[1][lane].0);
        let shift = Vec3::new(x, y, z);
        let position = pose.position + shift.to_f64() + Vec3::new(a, b, c).to_f64();
        if verdict < 0.0 || !position.to_array().iter().all(|place| place.abs() <= MAX_COORDINATE) {
            *travel = Default::default();
            state.mishaps.lock().failed_motions.push(index);
            return has_changed;
        }
        let ([x, y, z, w, a, b, c, d], Spatial { linear, angular }) =
            (rows[0][lane].0, Spatial::from_columns(rows[1][lane].0));
        (pose.position, pose.rotation, motion.velocity) =
            (position, Quat::new(x, y, z, w), Velocity { linear, angular });
        motion.note_travel(travel, shift, Quat::new(a, b, c, d), swing);
        if verdict > 0.0 && motion.settings.allow_sleep {
            time_rest(motion, shift, &self.bodies.constants[row], is_afloat, self.schedule);
        } else {
            motion.rest_time = 0.0;
        }
        has_changed
    }
}

/// A slow body is at rest for as long as no net force changes its velocity. That is its mean over a step, since
/// the last iteration leaves a body under a heavy load with a speed that takes it nowhere.
#[inline]
fn time_rest(motion: &mut MotionState, shift: Vec3, constants: &Constants, is_afloat: bool, schedule: &Schedule) {
    let mut acceleration = Spatial::from_columns(constants.kick.0).linear.length() / schedule.substep;
    // Buoyancy bears a weight as the ground does, but has been summed with it.
    if is_afloat {
        acceleration = acceleration.at_least(schedule.world.gravity.length());
    }
    let (velocity, WorldDef { sleep_time, sleep_speed, .. }) = (shift / schedule.step, schedule.world);
    let braking = motion.settings.linear_damping * motion.rest_velocity.length();
    let allowed = (UNBALANCED * acceleration + braking) * sleep_time + UNBALANCED * sleep_speed;
    if motion.rest_time == 0.0 || (velocity - motion.rest_velocity).length_squared() > allowed * allowed {
        (motion.rest_time, motion.rest_velocity) = (0.0, velocity);
    }
    motion.rest_time += schedule.step;
}
