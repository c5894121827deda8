//! Fills the rows from the bodies' records when a step begins.

use super::{AHEAD, Bodies, Constants, is_gyroscopic, rotors, turn_inertia};
use crate::api::Velocity;
use crate::graph::ClusterPlan;
use crate::jobs::Mutex;
use crate::math::{Quat, Quaternion, Real, Sym3, Vec3};
use crate::simd::{LANES, Lanes, Pack, Part, Pass};
use crate::solver::Schedule;
use crate::solver::parallel::BODY_GRAIN;
use crate::solver::records::Records;
use crate::solver::sides::{Displacement, Spatial};
use crate::state::MotionState;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

impl Bodies {
    pub fn load(&mut self, state: &mut Records, plan: ClusterPlan, schedule: &Schedule) {
        self.is_iterating_contacts = false;
        let rows = 1 + plan.motions.len() + plan.ghosts.len();
        self.constants.resize(rows.next_multiple_of(LANES), Constants::default());
        for packs in [&mut self.velocities, &mut self.displacements, &mut self.warm_start] {
            packs.resize(rows.next_multiple_of(LANES), Pack::ZERO);
        }
        let packs = [&mut self.velocities, &mut self.displacements, &mut self.warm_start];
        let (packs, is_centred) = (packs.map(|packs| packs.as_chunks_mut().0), AtomicBool::new(true));
        let grain = schedule.pool.grain(rows.div_ceil(LANES), BODY_GRAIN / LANES);
        schedule.pool.for_chunks((self.constants.as_chunks_mut().0, packs), grain, |first, (constants, packs)| {
            let ([velocities, displacements, warm_start], turns) = (packs, [Pack::ZERO; LANES]);
            let (is_centred, rotors) = (&is_centred, &self.rotors.found);
            let load =
                Load { state, plan, schedule, first, velocities, displacements, warm_start, is_centred, rotors, turns };
            schedule.simd.pass(constants, load);
        });
        self.rotors.load(state, plan, rows);
        if !state.immersions.is_empty() {
            self.add_fluid_masses(state, plan);
        }
        self.faded.clear();
        if plan.islands.iter().any(|island| island.effort.faded > 0.0) {
            self.faded.resize(rows, 0.0);
            for (index, island) in plan.islands.iter().enumerate() {
                self.faded[plan.rows_of(index)].fill(island.effort.faded);
            }
        }
        state.is_centred = is_centred.into_inner() && plan.assemblies.is_empty();
    }
}

struct Load<'a> {
    state: &'a Records<'a>,
    plan: ClusterPlan<'a>,
    schedule: &'a Schedule,
    /// The batch at which the rows below start.
    first: usize,
    velocities: &'a mut [[Pack; LANES]],
    displacements: &'a mut [[Pack; LANES]],
    warm_start: &'a mut [[Pack; LANES]],
    is_centred: &'a AtomicBool,
    rotors: &'a Mutex<Vec<u32>>,
    /// For the batch in hand: the turn that takes each inverse inertia to world axes.
    turns: [Pack; LANES],
}

impl Pass<[Constants; LANES]> for Load<'_> {
    #[inline(always)]
    fn visit<F: Lanes>(&mut self, index: usize, constants: &mut [Constants; LANES], part: Part<F>) {
        if part.first == 0 {
            self.copy(index, constants);
        }
        let [x, y, z, w, ..] = part.read_rows(&self.turns);
        let columns = F::gather(
            #[inline(always)]
            |lane| &constants[part.first + lane].inverse_mass,
        );
        F::scatter(
            turn_inertia(columns, Quaternion::new(x, y, z, w).inverse()),
            #[inline(always)]
            |lane, row| constants[part.first + lane].inverse_mass = row,
        );
    }
}

impl Load<'_> {
    #[inline(always)]
    fn copy(&mut self, index: usize, constants: &mut [Constants; LANES]) {
        let (state, plan) = (self.state, &self.plan);
        let (least_spin, mut rotors, mut count) = (rotors::LEAST_TURN / self.schedule.step, [0; LANES], 0);
        self.warm_start[index] = [Pack::ZERO; LANES];
        for (lane, constants) in constants.iter_mut().enumerate() {
            let place = ((self.first + index) * LANES + lane).wrapping_sub(1);
            if let (Some(&motion), Some(&body)) =
                (plan.motions.get(place.wrapping_add(AHEAD)), plan.bodies.get(place.wrapping_add(AHEAD)))
            {
                state.motions.prefetch(motion);
                state.bodies.prefetch(body);
            }
            let (mut velocity, mut displacement, mut rotation) =
                (Spatial::default(), Displacement::NONE, Quat::IDENTITY);
            *constants = Constants::default();
            if let Some(&motion) = plan.motions.get(place).or_else(|| plan.ghosts.get(place - plan.motions.len())) {
                let motion = &state.motions[motion];
                if motion.inertia.centre != Vec3::ZERO && self.is_centred.load(Relaxed) {
                    self.is_centred.store(false, Relaxed);
                }
                let Velocity { linear, angular } = motion.velocity;
                velocity = Spatial { linear, angular };
                constants.retained = Pack([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
                if motion.is_dynamic {
                    rotation = state.bodies[motion.body].pose.rotation;
                    *constants = load_dynamic(motion, &mut rotation, self.schedule, &mut velocity);
                    displacement = if motion.is_jointed() { displacement } else { Displacement::SUMMED };
                    let is_fast = angular.length_squared() > least_spin * least_spin;
                    if is_fast & motion.is_jointed() & is_gyroscopic(motion) {
                        (rotors[count], count) = (place as u32 + 1, count + 1);
                    }
                }
            }
            let Quat { x, y, z, w } = rotation;
            self.turns[lane] = Pack([x, y, z, w, 0.0, 0.0, 0.0, 0.0]);
            (self.velocities[index][lane], self.displacements[index][lane]) = (Pack(velocity.columns()), displacement);
        }
        if count > 0 {
            self.rotors.lock().extend(&rotors[..count]);
        }
    }
}

/// The inverse inertia has yet to be turned by what this leaves in `rotation`.
#[inline(always)]
fn load_dynamic(
    motion: &MotionState,
    rotation: &mut Quat,
    schedule: &Schedule,
    velocity: &mut Spatial<f32>,
) -> Constants {
    let (inertia, settings, substep) = (&motion.inertia, &motion.settings, schedule.substep);
    let (mut inverse_mass, mut inverse_inertia) = (Vec3::splat(inertia.inverse_mass), inertia.inverse_tensor);
    let (mut gravity, mut twist) = (schedule.world.gravity * settings.gravity_scale, Vec3::ZERO);
    if settings.locked_axes != 0 || motion.torque != Vec3::ZERO {
        let [linear, angular] = settings.freedom();
        (inverse_mass, gravity) = (inverse_mass.scaled(linear), gravity.scaled(linear));
        *velocity = Spatial { linear: velocity.linear.scaled(linear), angular: velocity.angular.scaled(angular) };
        let turned = motion.inverse_inertia(*rotation);
        twist = turned.apply(motion.torque) * substep;
        if settings.locks_rotation() {
            (inverse_inertia, *rotation) = (turned, Quat::IDENTITY);
        }
    }
    *rotation = std::hint::select_unpredictable(inertia.is_round, Quat::IDENTITY, *rotation);
    let thickness = 2.0 * motion.inner_radius.at_most(motion.reach);
    let retained = |damping: f32| 1.0 / (1.0 + substep * damping);
    let (linear, angular) = (retained(settings.linear_damping), retained(settings.angular_damping));
    let kick = Spatial { linear: (gravity + inverse_mass.scaled(motion.force)) * substep, angular: twist };
    let Sym3 { xx, yy, zz, xy, xz, yz } = inverse_inertia;
    Constants {
        kick: Pack(kick.columns()),
        retained: Pack([linear, linear, linear, angular, angular, angular, inverse_mass.z, thickness]),
        inverse_mass: Pack([xx, yy, zz, xy, xz, yz, inverse_mass.x, inverse_mass.y]),
    }
}
