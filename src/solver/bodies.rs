//! A cluster's bodies during a step: loaded into rows, and stored.

use super::Schedule;
use super::effort::Judge;
use super::gyroscope::{self, Gyroscope};
use super::parallel::BODY_GRAIN;
use super::sides::{Displacement, InverseMass, Rows, Spatial};
use crate::api::{MAX_COORDINATE, Velocity, WorldDef};
use crate::graph::ClusterPlan;
use crate::jobs::Shared;
use crate::math::{Quat, Real, Sym3, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part};
use crate::solver::records::Records;
use crate::state::{Mover, Travel};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A body is under a net force if it gains speed at this share of the rate that its weight and forces would give it
/// alone. A ball does so on a slope of a twelfth of a degree.
const UNBALANCED: f32 = 1e-3;

/// A body that touches another and turns by fewer radians than this in a step feels no gyroscopic torque that shows.
const RESTING_TURN: f32 = 1e-3;
/// What rounding may add to a step's motion, in metres.
const ROUNDING: f32 = 1e-5;
/// How many bodies ahead memory is asked for.
const AHEAD: usize = 6;

/// Each field has a row for each body, in the order that `Batch::rows` gives.
#[derive(Default)]
pub(super) struct Bodies {
    /// `Spatial`s, padded to whole batches.
    pub velocities: Vec<Pack>,
    /// `Displacement`s, padded to whole batches.
    pub displacements: Vec<Pack>,
    /// The velocity that contacts gave each body in the last substep. Their rows do not change within a
    /// step, so adding this is the same as applying all their impulses again.
    pub warm_start: Vec<Pack>,
    /// Padded to whole batches too.
    pub constants: Vec<Constants>,
    pub is_contacts_turn: bool,
    /// `Effort::faded` of each row's island. It is empty if they are all 0.
    faded: Vec<f32>,
}

/// What stays the same through the substeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Constants {
    /// The `Spatial` that external forces add to the velocity in a substep.
    pub kick: Pack,
    /// The share of the velocity that damping leaves in a substep. Then, where a velocity has a 0, the inverse mass along z
    /// and the thickness.
    pub retained: Pack,
    /// The inverse inertia, and the inverse mass along x and y.
    inverse_mass: Pack,
}

impl Bodies {
    pub fn load(&mut self, state: &mut Records, plan: ClusterPlan, schedule: &Schedule) {
        self.is_contacts_turn = false;
        let rows = 1 + plan.movers.len() + plan.ghosts.len();
        self.constants.resize(rows.next_multiple_of(LANES), Constants::default());
        for packs in [&mut self.velocities, &mut self.displacements, &mut self.warm_start] {
            packs.resize(rows.next_multiple_of(LANES), Pack::ZERO);
        }
        let packs =
            [&mut self.velocities, &mut self.displacements, &mut self.warm_start].map(|packs| Shared::new(packs));
        let (constants, is_centred) = (Shared::new(&mut self.constants), AtomicBool::new(true));
        schedule.team.for_ranges(rows.next_multiple_of(LANES), BODY_GRAIN, |_, range| {
            let ([mut velocities, mut displacements, mut warm_start], mut constants) = (packs, constants);
            for row in range {
                (velocities[row], displacements[row], warm_start[row]) = (Pack::ZERO, Displacement::NONE, Pack::ZERO);
                if row == 0 || row >= rows {
                    constants[row] = Constants::default();
                    continue;
                }
                if let (Some(&mover), Some(&body)) = (plan.movers.get(row + AHEAD), plan.bodies.get(row + AHEAD)) {
                    state.movers.prefetch(mover);
                    state.bodies.prefetch(body);
                }
                let mover = &state.movers
                    [*plan.movers.get(row - 1).unwrap_or_else(|| &plan.ghosts[row - 1 - plan.movers.len()])];
                if mover.inertia.centre != Vec3::ZERO && is_centred.load(Relaxed) {
                    is_centred.store(false, Relaxed);
                }
                let Velocity { linear, angular } = mover.velocity;
                let mut velocity = Spatial { linear, angular };
                constants[row] = if mover.is_dynamic {
                    load_dynamic(mover, state.bodies[mover.body].pose.rotation, schedule, &mut velocity)
                } else {
                    Constants {
                        retained: Pack(Spatial { linear: Vec3::splat(1.0), angular: Vec3::splat(1.0) }.columns()),
                        ..Constants::default()
                    }
                };
                velocities[row] = Pack(velocity.columns());
                if mover.is_dynamic && !mover.is_jointed() {
                    displacements[row] = Displacement::SUMMED;
                }
            }
        });
        self.faded.clear();
        if plan.islands.iter().any(|island| island.effort.faded > 0.0) {
            self.faded.resize(rows, 0.0);
            for (index, island) in plan.islands.iter().enumerate() {
                self.faded[plan.rows_of(index)].fill(island.effort.faded);
            }
        }
        state.is_centred = is_centred.into_inner() && plan.assemblies.is_empty();
    }

    #[inline(always)]
    pub fn inverse_mass<F: Lanes>(&self, part: Part<F>, rows: &[u32; LANES]) -> InverseMass<F> {
        let [xx, yy, zz, xy, xz, yz, x, y] = self.gather_constant(part, rows, |constants| &constants.inverse_mass);
        let [.., z, _] = self.gather_constant(part, rows, |constants| &constants.retained);
        InverseMass { linear: Vector::new(x, y, z), angular: Sym3 { xx, yy, zz, xy, xz, yz } }
    }

    pub fn set_inverse_inertia(&mut self, row: usize, Sym3 { xx, yy, zz, xy, xz, yz }: Sym3<f32>) {
        self.constants[row].inverse_mass.0[..6].copy_from_slice(&[xx, yy, zz, xy, xz, yz]);
    }

    /// How many times as soft as its level each contact is, from 1 to 2.
    #[inline(always)]
    pub fn softening<F: Lanes>(&self, part: Part<F>, rows: &Rows) -> F {
        if self.faded.is_empty() {
            return F::one();
        }
        let faded = |side: usize| part.get(&Pack(rows[side].map(|row| self.faded[row as usize])));
        F::one() + faded(0).at_least(faded(1))
    }

    /// The thickness of each constraint's thinner dynamic body, in metres.
    #[inline(always)]
    pub fn thinner<F: Lanes>(&self, part: Part<F>, [first, second]: &Rows) -> F {
        let [.., a] = self.gather_constant(part, first, |constants| &constants.retained);
        let [.., b] = self.gather_constant(part, second, |constants| &constants.retained);
        F::select(F::zero().less(a.at_most(b)), a.at_most(b), a + b)
    }

    #[inline(always)]
    pub fn gather_constant<F: Lanes>(
        &self,
        part: Part<F>,
        rows: &[u32; LANES],
        field: impl Fn(&Constants) -> &Pack,
    ) -> [F; LANES] {
        F::gather(
            #[inline(always)]
            |lane| field(&self.constants[rows[part.first + lane] as usize]),
        )
    }

    pub fn store(&self, state: &mut Records, plan: ClusterPlan, judge: &Judge, schedule: &Schedule) {
        schedule.team.for_ranges(plan.movers.len(), BODY_GRAIN, |_, range| {
            self.store_some(range, *state, plan, judge, schedule);
        });
    }

    fn store_some(
        &self,
        places: Range<usize>,
        mut state: Records,
        plan: ClusterPlan,
        judge: &Judge,
        schedule: &Schedule,
    ) {
        let mut has_demand_changed = false;
        for place in places {
            let island = judge.island_of[place + 1] as usize;
            if judge.is_rejected[island] {
                continue;
            }
            if let (Some(&mover), Some(&body)) = (plan.movers.get(place + AHEAD), plan.bodies.get(place + AHEAD)) {
                state.movers.prefetch(mover);
                state.travel.prefetch(mover);
                state.bodies.prefetch(body);
            }
            let (index, velocity, displacement) =
                (plan.movers[place], &self.velocities[place + 1], &self.displacements[place + 1]);
            let mover = &mut state.movers[index];
            let pose = &mut state.bodies[mover.body].pose;
            let Spatial { linear, angular } = Spatial::from_columns(velocity.0);
            let moved = Displacement::from_columns(displacement.0);
            (mover.force, mover.torque) = (Vec3::ZERO, Vec3::ZERO);
            has_demand_changed |= std::mem::replace(&mut mover.demand, judge.demands[island]) != judge.demands[island];

            let (shift, (rotation, turn, angular)) =
                (moved.shift, turn_of(mover, pose.rotation, &moved, angular, schedule.step));
            let mut position = pose.position + shift.to_f64();
            if mover.inertia.centre != Vec3::ZERO {
                let centre = |rotation: Quat| rotation.rotate(mover.inertia.centre).to_f64();
                position += centre(pose.rotation) - centre(rotation);
            }
            let is_in_range = position.to_array().iter().all(|place| place.abs() <= MAX_COORDINATE);
            if !(is_in_range && (linear.length_squared() + angular.length_squared() + rotation.w).is_finite()) {
                state.travel[index as usize] = Default::default();
                state.mishaps.lock().failed_movers.push(index);
                continue;
            }
            (pose.position, pose.rotation) = (position, rotation);
            // The sweeps after the last move may have passed the caps again.
            let cap = |v: Vec3, most: f32| if v.length_squared() > most * most { v.no_longer_than(most) } else { v };
            let WorldDef { max_linear_speed, max_angular_speed, .. } = schedule.world;
            mover.velocity =
                Velocity { linear: cap(linear, max_linear_speed), angular: cap(angular, max_angular_speed) };
            let chord = note_travel(mover, &mut state.travel[index as usize], shift, (rotation, turn));

            // Pushing out moves a body without leaving it any speed, and an impact does the opposite.
            let most = schedule.step * schedule.world.sleep_speed;
            let rounding = mover.reach - mover.core_reach;
            let is_slow = mover.settings.allow_sleep
                && shift.length_squared() <= most * most
                && shift.length() + state.travel[index as usize].last_turn + chord * rounding <= most
                && linear.length()
                    + mover.swing(rotation, angular * schedule.step) / schedule.step
                    + angular.length() * rounding
                    <= schedule.world.sleep_speed;
            if is_slow {
                time_rest(mover, &self.constants[place + 1], schedule);
            } else {
                mover.rest_time = 0.0;
            }
        }
        if has_demand_changed {
            state.mishaps.lock().has_demand_changed = true;
        }
    }
}

/// Returns the chord that a point at unit distance moved.
#[inline(always)]
pub(super) fn note_travel(mover: &mut Mover, travel: &mut Travel, shift: Vec3, (rotation, turn): (Quat, Quat)) -> f32 {
    // Past half a turn, it may have been anywhere.
    let chord = if turn.w > 0.0 { 2.0 * turn.vector().length() } else { 2.0 };
    let swing = if turn.w > 0.0 { mover.swing(rotation, turn.vector() * 2.0) } else { chord * mover.core_reach };
    (mover.last_turn, travel.last, travel.last_turn) = (turn, shift, swing);
    mover.box_room -= shift.abs().largest() + travel.last_turn + ROUNDING;
    chord
}

/// The rotation in which a body ends the step, the turn that takes it there, and its spin.
#[inline]
fn turn_of(mover: &Mover, start: Quat, moved: &Displacement<f32>, solved: Vec3, step: f32) -> (Quat, Quat, Vec3) {
    let (turned, is_touching) = (moved.linearized().angular, mover.contact_colours != 0);
    if turned == Vec3::ZERO {
        return (start, Quat::IDENTITY, solved);
    }
    let is_resting = is_touching && turned.length_squared() < RESTING_TURN * RESTING_TURN;
    let (rotation, turn, spin) = if moved.is_summed() && is_gyroscopic(mover) && !is_resting {
        let (rotation, spin) = gyroscope::tumble(&mover.principal, start, turned, solved, step);
        (rotation, rotation * start.inverse(), spin)
    } else {
        let turn = if moved.is_summed() { gyroscope::turn_by(turned) } else { moved.turn };
        ((turn * start).normalized(), turn, solved)
    };
    match is_touching && is_gyroscopic(mover) && !is_resting {
        true => (rotation, turn, gyroscope::without_gain(&mover.inertia, (start, solved), (rotation, spin))),
        false => (rotation, turn, spin),
    }
}

/// A slow body is at rest for as long as no net force changes its velocity.
#[inline]
fn time_rest(mover: &mut Mover, constants: &Constants, schedule: &Schedule) {
    let acceleration = Spatial::from_columns(constants.kick.0).linear.length() / schedule.substep;
    let (velocity, WorldDef { sleep_time, sleep_speed, .. }) = (mover.velocity.linear, schedule.world);
    let braking = mover.settings.linear_damping * mover.rest_velocity.length();
    let allowed = (UNBALANCED * acceleration + braking) * sleep_time + UNBALANCED * sleep_speed;
    if mover.rest_time == 0.0 || (velocity - mover.rest_velocity).length_squared() > allowed * allowed {
        (mover.rest_time, mover.rest_velocity) = (0.0, velocity);
    }
    mover.rest_time += schedule.step;
}

#[inline]
fn load_dynamic(mover: &Mover, rotation: Quat, schedule: &Schedule, velocity: &mut Spatial<f32>) -> Constants {
    let (inertia, settings, substep) = (&mover.inertia, &mover.settings, schedule.substep);
    let mut inverse_mass = Vec3::splat(inertia.inverse_mass);
    let mut gravity = schedule.world.gravity * settings.gravity_scale;
    let inverse_inertia = mover.inverse_inertia(rotation);
    if settings.locked_axes != 0 {
        let [linear, angular] = settings.freedom();
        (inverse_mass, gravity) = (inverse_mass.scaled(linear), gravity.scaled(linear));
        *velocity = Spatial { linear: velocity.linear.scaled(linear), angular: velocity.angular.scaled(angular) };
    }
    // Joints must have the last word on a body that has any, so it takes its gyroscopic torque first.
    if is_gyroscopic(mover)
        && mover.is_jointed()
        && let Some(gyroscope) = Gyroscope::new(inertia, velocity.angular, schedule.step)
    {
        velocity.angular = rotation.rotate(gyroscope.after_step(rotation.unrotate(velocity.angular)));
    }
    let thickness = 2.0 * mover.inner_radius.at_most(mover.reach);
    let retained = |damping: f32| if damping == 0.0 { 1.0 } else { 1.0 / (1.0 + substep * damping) };
    let (linear, angular) = (retained(settings.linear_damping), retained(settings.angular_damping));
    let kick = Spatial {
        linear: (gravity + inverse_mass.scaled(mover.force)) * substep,
        angular: inverse_inertia.apply(mover.torque) * substep,
    };
    let Sym3 { xx, yy, zz, xy, xz, yz } = inverse_inertia;
    Constants {
        kick: Pack(kick.columns()),
        retained: Pack([linear, linear, linear, angular, angular, angular, inverse_mass.z, thickness]),
        inverse_mass: Pack([xx, yy, zz, xy, xz, yz, inverse_mass.x, inverse_mass.y]),
    }
}

#[inline]
fn is_gyroscopic(mover: &Mover) -> bool {
    mover.is_dynamic && !mover.inertia.is_round && mover.settings.is_gyroscopic && !mover.settings.locks_rotation()
}
