//! Where each wheel points.

use super::rider;
use crate::api::{STEERING_LEAN, STEERING_TRACKS};
use crate::math::{Real, Vec3};
use crate::state::{State, Vehicle};

pub(super) fn steer(state: &State, vehicle: &mut Vehicle, gravity: Vec3, step: f32) {
    match vehicle.def.steering_kind {
        STEERING_TRACKS => vehicle.wheels.iter_mut().for_each(|wheel| wheel.report.steer = wheel.input.steer),
        STEERING_LEAN => rider::steer(state, vehicle, gravity, step),
        _ => steer_about_centre(vehicle),
    }
}

/// Ackermann's geometry: every wheel's axle points at one centre, on the line of the wheels that do not steer.
fn steer_about_centre(vehicle: &mut Vehicle) {
    let (forward, inward) = (vehicle.def.forward, vehicle.def.up.cross(vehicle.def.forward));
    let mean = |steers: bool, axis: Vec3| {
        let chosen = vehicle.wheels.iter().filter(|wheel| (wheel.def.max_steer != 0.0) == steers);
        let (sum, count) =
            chosen.fold((0.0, 0.0), |(sum, count), wheel| (sum + wheel.def.position.dot(axis), count + 1.0));
        (count > 0.0).then(|| sum / count)
    };
    let (pivot, middle) =
        (mean(false, forward).or(mean(true, forward)).unwrap_or(0.0), mean(true, inward).unwrap_or(0.0));
    for wheel in &mut vehicle.wheels {
        let (sin, cos) = libm::sincosf(vehicle.input.steering * wheel.def.max_steer);
        let (ahead, aside) = (wheel.def.position.dot(forward) - pivot, wheel.def.position.dot(inward) - middle);
        let nearer = if ahead.abs() > 1e-3 { aside / ahead } else { 0.0 };
        wheel.report.steer = libm::atan2f(sin, (cos - sin * nearer).at_least(0.0)) + wheel.input.steer;
    }
}
