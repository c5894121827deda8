//! Vehicles on shape-cast wheels.
//!
//! A wheel is not a body. Before each step it is cast against the ground, and a joint is set between the ground and
//! the chassis: a spring and a bump stop along the normal, and a bounded damper along and across the tyre. So every
//! solver handles it, and what a vehicle stands on feels its weight.

mod drivetrain;
mod rider;
mod steering;
mod suspension;
mod tyre;

pub(crate) use suspension::{add_wheel, hub_pose, lift_from, remove_wheels};

use crate::api::STEERING_LEAN;
use crate::broad::BroadPhase;
use crate::collide::Polytope;
use crate::jobs::ThreadPool;
use crate::math::Vec3;
use crate::state::{State, Vehicle};
use std::f32::consts::TAU;

/// The vehicles in a block of work.
const GRAIN: usize = 2;
/// kg/m³.
const AIR_DENSITY: f32 = 1.2;

/// One thread's scratch memory.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Caster(Polytope);

impl Caster {
    fn cast(&mut self, state: &State, broad: &BroadPhase, vehicle: &mut Vehicle, gravity: Vec3, step: f32) {
        steering::steer(state, vehicle, gravity, step);
        (0..vehicle.wheels.len())
            .for_each(|wheel| suspension::find_ground(state, broad, vehicle, wheel, step, &mut self.0));
    }
}

/// Finds the ground under each wheel that is awake, and says what its joint is to do in this step.
pub(crate) fn before_step(
    state: &mut State,
    broad: &BroadPhase,
    gravity: Vec3,
    step: f32,
    pool: &ThreadPool,
    scratch: &mut Vec<Caster>,
) {
    pool.grow_scratch(scratch, Caster::default);
    let mut vehicles = std::mem::take(&mut state.vehicles);
    pool.for_chunks_with(scratch, &mut vehicles[..], GRAIN, |caster, _, _, vehicles| {
        vehicles
            .iter_mut()
            .filter(|vehicle| is_driving(state, vehicle))
            .for_each(|vehicle| caster.cast(state, broad, vehicle, gravity, step));
    });
    state.vehicles = vehicles;
    let were_awake = state.awake.len() as u32;
    for_each_awake(state, |state, vehicle| {
        // An earlier vehicle may have woken this one, by standing on what touches it.
        if state.awake_slot[state.bodies[vehicle.body].active_motion() as usize] >= were_awake {
            scratch[0].cast(state, broad, vehicle, gravity, step);
        }
        suspension::take_hold(state, &vehicle.wheels);
        let mass = 1.0 / state.motions[state.bodies[vehicle.body].motion].inertia.inverse_mass;
        let drive = drivetrain::run(vehicle, mass, step);
        for wheel in 0..vehicle.wheels.len() {
            suspension::set_spring(state, vehicle, wheel);
            tyre::set_grip(state, vehicle, wheel, &drive, step);
        }
        if vehicle.def.steering_kind == STEERING_LEAN {
            rider::balance(state, vehicle, gravity);
        }
        meet_air(state, vehicle, step);
    });
}

fn meet_air(state: &mut State, Vehicle { body, def, .. }: &Vehicle, step: f32) {
    if def.drag_area > 0.0 || def.downforce_area > 0.0 {
        let (rotation, motion) = (state.bodies[*body].pose.rotation, &mut state.motions[state.bodies[*body].motion]);
        let (velocity, ahead) = (motion.velocity.linear, motion.velocity.linear.dot(rotation.rotate(def.forward)));
        let drag = 0.5 * AIR_DENSITY * def.drag_area * velocity.length();
        // The mean over the step, which never turns the vehicle back.
        motion.force -= velocity * (drag / (1.0 + drag * step * motion.inertia.inverse_mass));
        motion.force -= rotation.rotate(def.up) * (0.5 * AIR_DENSITY * def.downforce_area * ahead * ahead);
    }
}

/// Turns each wheel by what the ground did to it.
pub(crate) fn after_step(state: &mut State, step: f32) {
    for_each_awake(state, |state, vehicle| {
        for wheel in &mut vehicle.wheels {
            let (force, report) = (state.joints[wheel.joint].reaction.force, &mut wheel.report);
            wheel.traction = [force.dot(wheel.heading), force.dot(wheel.heading.cross(report.ground_normal))];
            report.load = force.dot(report.ground_normal);
            report.spin -= wheel.yielding * wheel.traction[0];
            wheel.angle = libm::remainderf(wheel.angle + report.spin * step, TAU);
        }
    });
}

fn is_driving(state: &State, vehicle: &Vehicle) -> bool {
    let motion = state.bodies[vehicle.body].active_motion();
    state.is_awake(motion) && state.motions[motion].is_dynamic
}

fn for_each_awake(state: &mut State, mut visit: impl FnMut(&mut State, &mut Vehicle)) {
    let mut vehicles = std::mem::take(&mut state.vehicles);
    for vehicle in &mut vehicles {
        let motion = state.bodies[vehicle.body].active_motion();
        if is_driving(state, vehicle) {
            visit(state, vehicle);
        } else {
            for wheel in &mut vehicle.wheels {
                wheel.report.spin = 0.0;
                if !state.motions[motion].is_dynamic {
                    super::foothold::stand_on(state, wheel.joint, None);
                }
            }
        }
    }
    state.vehicles = vehicles;
}
