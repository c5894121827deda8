//! The brake and the grip of one wheel.
//!
//! A slip curve is too steep to apply as a force. Its secant at the present slip goes to the solver as a damper,
//! which is stable at any step length and gives the curve's force once the slip is steady.

use super::drivetrain::Drive;
use crate::api::*;
use crate::control::foothold::velocity_at;
use crate::math::{Real, Vec3};
use crate::state::{State, Vehicle};

/// Slower than this, in m/s, a tyre does not slip at all until it slides. That is what keeps a vehicle parked.
const CRAWL: f32 = 0.5;
/// Slip is measured against at least this speed, in m/s.
const LEAST_SPEED: f32 = 2.0;
/// The share of a tyre's grip that anti-lock brakes and traction control let it use.
const ASSISTED_GRIP: f32 = 0.95;
/// They leave at least this share, however hard the tyre corners.
const LEAST_ASSISTED_GRIP: f32 = 0.4;

/// The share of its greatest grip that a tyre has at `excess` times its peak slip.
fn grip_at(curve: &SlipCurve, excess: f32) -> f32 {
    if excess <= 1.0 {
        return excess * (2.0 - excess);
    }
    let sliding = ((excess - 1.0) * curve.peak_slip / (curve.sliding_slip - curve.peak_slip)).at_most(1.0);
    1.0 + (curve.sliding_grip - 1.0) * sliding
}

pub(super) fn set_grip(state: &mut State, vehicle: &mut Vehicle, index: usize, drive: &Drive, step: f32) {
    let (wheel, input, assists) = (&vehicle.wheels[index], &vehicle.input, &vehicle.def);
    let (def, report, joint) = (&wheel.def, &wheel.report, &state.joints[wheel.joint]);
    let (grip, inertia) = (wheel.grip * report.load, drive.inertia_of(wheel));
    let velocity = velocity_at(state, joint.bodies[1], report.ground_position)
        - velocity_at(state, joint.bodies[0], report.ground_position);
    let [ahead, aside] = [wheel.heading, wheel.heading.cross(report.ground_normal)].map(|axis| velocity.dot(axis));
    let is_crawling = ahead * ahead + aside * aside < CRAWL * CRAWL;

    let cornering = wheel.traction[1] * grip.inverse_or_zero();
    let usable =
        (ASSISTED_GRIP * ASSISTED_GRIP - cornering * cornering).at_least(0.0).sqrt().at_least(LEAST_ASSISTED_GRIP);
    // Tracks must slide to turn.
    let eased = |is_on: u32| {
        if is_on == 1 && grip > 0.0 && !drive.has_tracks() { usable * grip * def.radius } else { f32::MAX }
    };
    let most = eased(assists.has_traction_control);
    let torque = (drive.torque_on(wheel) + wheel.input.torque).within(-most, most) + drive.transfer_to(wheel);
    let resisting = input.brake * def.brake_torque
        + wheel.input.brake_torque
        + drive.drag_on(wheel)
        + def.rolling_resistance * report.load * def.radius;
    let brake = resisting.at_most(if is_crawling { f32::MAX } else { eased(assists.has_anti_lock) })
        + input.hand_brake * def.hand_brake_torque;

    // The brake holds if it can stop the wheel within this step, against the ground's pull in the last.
    let pull = if joint.is_enabled { wheel.traction[0] * def.radius } else { 0.0 };
    let needed = report.spin * inertia / step + torque - pull;
    let (spin, yielding, most_traction) = match needed.abs() <= brake {
        true => (0.0, 0.0, (brake + (needed + pull).abs()) / def.radius),
        false => {
            (report.spin + (torque - brake.copysign(needed)) * step / inertia, def.radius * step / inertia, f32::MAX)
        }
    };

    let speed = ahead.abs().at_least(LEAST_SPEED);
    let slips = [(report.spin * def.radius - ahead) / speed, aside / speed];
    let curves = [&def.longitudinal, &def.lateral];
    let excesses = [0, 1].map(|axis| slips[axis].abs() / curves[axis].peak_slip);
    let excess = (excesses[0] * excesses[0] + excesses[1] * excesses[1]).sqrt().at_least(1e-6);
    // The two directions share the grip as they ask for it, so that together they stay within the friction circle.
    let [along, across] =
        [0, 1].map(|axis| excesses[axis].at_least(wheel.traction[axis].abs() * grip.inverse_or_zero()));
    let spare = (1.0 - (along * along + across * across).sqrt()).at_least(0.02);
    let shares = Vec3::new(along + spare, across + spare, 0.0).normalized();

    let (controls, is_driven) = (joint.controls, input.throttle != 0.0 || wheel.input.torque != 0.0);
    for (axis, slot) in [(0, AXIS_X), (1, AXIS_Z)] {
        let share = grip_at(curves[axis], excess);
        let slipping =
            if is_crawling { 0.0 } else { excess * curves[axis].peak_slip * speed * (grip * share).inverse_or_zero() };
        let give = slipping + if axis == 0 { yielding * def.radius } else { 0.0 };
        let max_force = grip * shares[axis] * if excess > 1.0 { share } else { 1.0 };
        state.controls[controls].axes[slot as usize].def = AxisDef {
            drive: if give > 0.0 { DRIVE_SPRING } else { DRIVE_SPEED },
            spring_units: SPRING_STIFFNESS,
            damping: give.inverse_or_zero().at_most(MAX_MAGNITUDE),
            target_speed: if axis == 0 { spin * def.radius } else { 0.0 },
            max_force: if axis == 0 { max_force.at_most(most_traction) } else { max_force },
            ..AxisDef::default()
        };
    }
    state.graph_changed |= std::mem::replace(&mut state.joints[wheel.joint].is_driven, is_driven) != is_driven;

    let wheel = &mut vehicle.wheels[index];
    (wheel.report.spin, wheel.yielding) = (spin, yielding);
    [wheel.report.longitudinal_slip, wheel.report.lateral_slip] =
        if wheel.report.ground_collider.id == 0 { [0.0; 2] } else { slips };
}
