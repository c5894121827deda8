//! A vehicle's wheels, which are not colliders.

use super::pen::Pen;
use crate::control::vehicle::hub_pose;
use crate::math::{Frame, Quat};
use crate::state::{State, Vehicle};
use std::f32::consts::TAU;

const COLOUR: u32 = 0x30_34_3a;
const SEGMENTS: u32 = 24;

pub(super) fn draw(pen: &mut Pen, state: &State, vehicle: &Vehicle) {
    let (chassis, axle) = (&state.bodies[vehicle.body], vehicle.def.up.cross(vehicle.def.forward));
    for wheel in &vehicle.wheels {
        let hub = hub_pose(&chassis.pose, &vehicle.def, wheel);
        let hub = Frame { position: pen.place(hub.position), rotation: hub.rotation };
        if !chassis.is_enabled || !pen.reaches(hub.position) {
            continue;
        }
        pen.line(pen.place(chassis.pose.to_world(wheel.def.position)), hub.position, COLOUR);
        for side in [-0.5, 0.5].map(|side| axle * (side * wheel.def.width)) {
            let rim = (0..=SEGMENTS).map(|segment| {
                let turn = Quat::from_axis_angle(axle, TAU * segment as f32 / SEGMENTS as f32);
                hub.to_parent(side + turn.rotate(vehicle.def.up * wheel.def.radius))
            });
            pen.path([hub.to_parent(side)].into_iter().chain(rim), COLOUR);
        }
    }
}
