//! The rider of a motorcycle, who leans it until its weight and the turn's pull point at the tyres.
//!
//! The rider is a spring between the ground and the chassis, about the way that the wheels roll. In a steady turn it
//! applies nothing, and in the air it cannot. It also holds the turn that the handlebar asks for, as a real one does by
//! steering into a slide: a motorcycle that brakes at speed has so little load on its rear tyre that it would spin.

use crate::api::*;
use crate::control::foothold::velocity_at;
use crate::math::{Real, Vec3};
use crate::state::{JointRecord, State, Vehicle};
use std::f32::consts::TAU;

/// The seconds in which the handlebar follows the input, so that the lean keeps up with the turn. It is chosen, not
/// derived.
const STEERING_LAG: f32 = 0.35;

/// The share of the tyres' grip that the rider can put into holding the turn. It is chosen, not derived.
const CORRECTING_GRIP: f32 = 0.5;

/// The wheelbase, and by how much more the front wheel steers than the rear one.
fn layout(vehicle: &Vehicle) -> (f32, f32) {
    let places =
        || vehicle.wheels.iter().map(|wheel| (wheel.def.position.dot(vehicle.def.forward), wheel.report.steer));
    let ends = places().max_by(|a, b| a.0.total_cmp(&b.0)).zip(places().min_by(|a, b| a.0.total_cmp(&b.0)));
    ends.map_or((0.0, 0.0), |(front, rear)| (front.0 - rear.0, front.1 - rear.1))
}

/// Full steering is the tightest turn that `max_lean` allows at this speed.
pub(super) fn steer(state: &State, vehicle: &mut Vehicle, gravity: Vec3, step: f32) {
    let (def, rotation) = (&vehicle.def, state.bodies[vehicle.body].pose.rotation);
    let (wheelbase, _) = layout(vehicle);
    let speed = velocity_over_ground(state, vehicle).0.dot(rotation.rotate(def.forward));
    // A leaning wheel turns more on the ground than on its fork.
    let upright = rotation.rotate(def.up).dot(-gravity.normalized()).at_least(libm::cosf(def.max_lean));
    let most = libm::atan2f(gravity.length() * libm::tanf(def.max_lean) * wheelbase * upright, speed * speed);
    for wheel in &mut vehicle.wheels {
        let wanted = vehicle.input.steering * wheel.def.max_steer.within(-most, most) + wheel.input.steer;
        wheel.report.steer += (wanted - wheel.report.steer) * (step / (step + STEERING_LAG));
    }
}

pub(super) fn balance(state: &mut State, vehicle: &Vehicle, gravity: Vec3) {
    let grounded = || vehicle.wheels.iter().filter(|wheel| wheel.report.ground_collider.id != 0);
    let Some(first) = grounded().next().filter(|_| vehicle.def.balance_frequency > 0.0) else { return };
    let (body, normal) = (&state.bodies[vehicle.body], first.report.ground_normal);
    let [up, forward] = [vehicle.def.up, vehicle.def.forward].map(|axis| body.pose.rotation.rotate(axis));
    let (motion, (velocity, spin)) = (&state.motions[body.motion], velocity_over_ground(state, vehicle));
    let turning = (normal * spin.dot(normal)).cross(forward.across(normal) * velocity.dot(forward));
    let wanted = turning.no_longer_than(gravity.length() * libm::tanf(vehicle.def.max_lean))
        - gravity * motion.settings.gravity_scale;
    let error = libm::atan2f(up.cross(wanted).dot(forward), up.dot(wanted));

    let (mass, count) = (1.0 / motion.inertia.inverse_mass, grounded().count() as f32);
    let height = (state.centre_of_mass(vehicle.body) - first.report.ground_position).to_f32().dot(up);
    let inertia =
        (motion.inertia.tensor.apply(vehicle.def.forward).dot(vehicle.def.forward) + mass * height * height) / count;
    let angular = TAU * vehicle.def.balance_frequency;
    let spring = AxisDef {
        drive: DRIVE_SPRING,
        spring_units: SPRING_STIFFNESS,
        stiffness: inertia * angular * angular,
        damping: 2.0 * inertia * angular,
        target_position: error,
        // Enough to lift it from its side, and no more.
        max_force: mass * gravity.length() * height.abs() / count,
        ..AxisDef::default()
    };
    let (wheelbase, steer) = layout(vehicle);
    let upright = up.dot(normal).at_least(libm::cosf(vehicle.def.max_lean));
    let turn_rate =
        velocity.dot(forward) * libm::tanf(steer.within(-1.4, 1.4)) * (wheelbase * upright).inverse_or_zero();
    for wheel in grounded() {
        let controls = &mut state.controls[state.joints[wheel.joint].controls];
        controls.axes[AXIS_ANGULAR_Y as usize].def = AxisDef {
            drive: DRIVE_SPEED,
            target_speed: turn_rate.within(-FARTHEST, FARTHEST),
            max_force: CORRECTING_GRIP * wheel.grip * wheel.report.load * 0.5 * wheelbase,
            ..AxisDef::default()
        };
        (controls.axes[AXIS_ANGULAR_X as usize].def, controls.used_axes) = (spring, JointRecord::BALANCED);
    }
}

/// The chassis's velocity and spin, less those of what it last stood on.
fn velocity_over_ground(state: &State, vehicle: &Vehicle) -> (Vec3, Vec3) {
    let own = state.motions[state.bodies[vehicle.body].motion].velocity;
    let ground = vehicle.wheels.iter().find_map(|wheel| state.colliders.get(wheel.report.ground_collider));
    ground.map(|collider| state.colliders[collider].body).map_or((own.linear, own.angular), |ground| {
        let spin = state.motions[state.bodies[ground].active_motion()].velocity.angular;
        (own.linear - velocity_at(state, ground, state.centre_of_mass(vehicle.body)), own.angular - spin)
    })
}
