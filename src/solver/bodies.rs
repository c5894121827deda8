//! A cluster's bodies during a step: loaded into rows, and stored.

use super::Schedule;
use super::gyroscope::Gyroscope;
use super::parallel::BODY_GRAIN;
use super::sides::{Displacement, InverseMass, Spatial};
use crate::api::{MAX_COORDINATE, Velocity, WorldDef};
use crate::graph::ClusterPlan;
use crate::jobs::Shared;
use crate::math::{Quat, Real, Sym3, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part};
use crate::solver::records::Records;
use crate::state::Mover;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A trembling body stays under this many times the sleep speed, and within this share of sleep speed × sleep time.
const TREMBLE_SPEEDS: f32 = 6.0;
const TREMBLE_ROOM: f32 = 0.2;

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
}

/// What stays the same through the substeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Constants {
    /// The `Spatial` that external forces add to the velocity in a substep.
    pub kick: Pack,
    /// The share of the velocity that damping leaves in a substep. Then, where a velocity has a 0, the inverse mass along z.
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
            }
        });
        state.is_centred = is_centred.into_inner();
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

    pub fn store(&self, state: &mut Records, plan: ClusterPlan, schedule: &Schedule) {
        schedule
            .team
            .for_ranges(plan.movers.len(), BODY_GRAIN, |_, range| self.store_some(range, *state, plan, schedule));
    }

    fn store_some(&self, places: Range<usize>, mut state: Records, plan: ClusterPlan, schedule: &Schedule) {
        for place in places {
            if let (Some(&mover), Some(&body)) = (plan.movers.get(place + AHEAD), plan.bodies.get(place + AHEAD)) {
                state.movers.prefetch(mover);
                state.travel.prefetch(mover);
                state.bodies.prefetch(body);
            }
            let (index, velocity, displacement) =
                (plan.movers[place], &self.velocities[place + 1], &self.displacements[place + 1]);
            let mover = &mut state.movers[index];
            let pose = &mut state.bodies[mover.body].pose;
            let Spatial { linear, mut angular } = Spatial::from_columns(velocity.0);
            let Displacement { shift, turn } = Displacement::from_columns(displacement.0);
            (mover.force, mover.torque) = (Vec3::ZERO, Vec3::ZERO);

            let rotation = if turn == Quat::IDENTITY { pose.rotation } else { (turn * pose.rotation).normalized() };
            let mut position = pose.position + shift.to_f64();
            if mover.inertia.centre != Vec3::ZERO {
                let centre = |rotation: Quat| rotation.rotate(mover.inertia.centre).to_f64();
                position += centre(pose.rotation) - centre(rotation);
            }
            let is_in_range = position.to_array().iter().all(|place| place.abs() <= MAX_COORDINATE);
            if !(is_in_range && (linear.length_squared() + angular.length_squared() + rotation.w).is_finite()) {
                (mover.rebound, state.travel[index as usize]) = Default::default();
                state.mishaps.lock().failed_movers.push(index);
                continue;
            }
            if is_free(mover)
                && let Some(gyroscope) = gyroscope(mover, angular, schedule)
            {
                angular = rotation.rotate(gyroscope.second_half(rotation.unrotate(angular)));
            }
            (pose.position, pose.rotation) = (position, rotation);
            // The sweeps after the last move may have passed the caps again.
            let cap = |v: Vec3, most: f32| if v.length_squared() > most * most { v.no_longer_than(most) } else { v };
            let WorldDef { max_linear_speed, max_angular_speed, .. } = schedule.world;
            mover.velocity =
                Velocity { linear: cap(linear, max_linear_speed), angular: cap(angular, max_angular_speed) };
            mover.rebound.shift = cap(mover.rebound.shift, max_linear_speed * schedule.step);
            mover.last_turn = turn;

            // The chord that a point at unit distance moved. Past half a turn, it may have been anywhere.
            let chord = if turn.w > 0.0 { 2.0 * turn.vector().length() } else { 2.0 };
            let travel = &mut state.travel[index as usize];
            (travel.last, travel.last_turn) = (shift, chord * mover.core_reach);
            mover.box_room -= shift.abs().largest() + travel.last_turn + ROUNDING;

            // Pushing out moves a body without leaving it any speed, and an impact does the opposite.
            let most = TREMBLE_SPEEDS * schedule.step * schedule.world.sleep_speed;
            if shift.length_squared() > most * most {
                mover.rest_time = 0.0;
                continue;
            }
            let moved = (shift.length() + chord * mover.reach)
                .at_least(schedule.step * (linear.length() + angular.length() * mover.reach));
            time_rest(mover, moved, shift, turn, schedule);
        }
    }
}

/// A body is at rest if it is slow, or if it only trembles about the place where it came to rest.
#[inline]
fn time_rest(mover: &mut Mover, moved: f32, shift: Vec3, turn: Quat, schedule: &Schedule) {
    let WorldDef { sleep_speed, sleep_time, .. } = schedule.world;
    let (slow, room) = (schedule.step * sleep_speed, TREMBLE_ROOM * sleep_time * sleep_speed);
    if mover.settings.allow_sleep && moved <= TREMBLE_SPEEDS * slow {
        let kept = if mover.rest_time > 0.0 { 1.0 } else { 0.0 };
        mover.rest_shift = mover.rest_shift * kept + shift;
        mover.rest_turn = mover.rest_turn * kept + turn.vector() * 2.0;
        if moved <= slow || mover.rest_shift.length() + mover.rest_turn.length() * mover.reach <= room {
            mover.rest_time += schedule.step;
            return;
        }
    }
    mover.rest_time = 0.0;
}

#[inline]
fn load_dynamic(mover: &Mover, rotation: Quat, schedule: &Schedule, velocity: &mut Spatial<f32>) -> Constants {
    let (inertia, settings, substep) = (&mover.inertia, &mover.settings, schedule.substep);
    let mut inverse_mass = Vec3::splat(inertia.inverse_mass);
    let mut gravity = schedule.world.gravity * settings.gravity_scale;
    let mut inverse_inertia = mover.inverse_inertia(rotation);
    if mover.choice.ballast > 0.0 {
        let share = 1.0 / (1.0 + mover.choice.ballast);
        (inverse_mass, inverse_inertia, gravity) = (inverse_mass * share, inverse_inertia * share, gravity * share);
    }
    if settings.locked_axes != 0 {
        let [linear, angular] = settings.freedom();
        (inverse_mass, gravity) = (inverse_mass.scaled(linear), gravity.scaled(linear));
        *velocity = Spatial { linear: velocity.linear.scaled(linear), angular: velocity.angular.scaled(angular) };
    }
    if let Some(gyroscope) = gyroscope(mover, velocity.angular, schedule) {
        let spin = rotation.unrotate(velocity.angular);
        // Constraints must have the last word on a body that has any, so it takes both halves now.
        velocity.angular =
            rotation.rotate(if is_free(mover) { gyroscope.first_half(spin) } else { gyroscope.whole(spin) });
    }
    let retained = |damping: f32| if damping == 0.0 { 1.0 } else { 1.0 / (1.0 + substep * damping) };
    let (linear, angular) = (retained(settings.linear_damping), retained(settings.angular_damping));
    let kick = Spatial {
        linear: (gravity + inverse_mass.scaled(mover.force)) * substep,
        angular: inverse_inertia.apply(mover.torque) * substep,
    };
    let Sym3 { xx, yy, zz, xy, xz, yz } = inverse_inertia;
    Constants {
        kick: Pack(kick.columns()),
        retained: Pack([linear, linear, linear, angular, angular, angular, inverse_mass.z, 0.0]),
        inverse_mass: Pack([xx, yy, zz, xy, xz, yz, inverse_mass.x, inverse_mass.y]),
    }
}

#[inline]
fn is_free(mover: &Mover) -> bool {
    mover.contact_colours == 0 && !mover.is_jointed()
}

#[inline]
fn gyroscope<'a>(mover: &'a Mover, spin: Vec3, schedule: &Schedule) -> Option<Gyroscope<'a>> {
    let applies = mover.is_dynamic && mover.settings.is_gyroscopic && !mover.settings.locks_rotation();
    applies.then(|| Gyroscope::new(&mover.inertia, spin, schedule.step)).flatten()
}
