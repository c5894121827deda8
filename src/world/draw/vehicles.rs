//! A vehicle's wheels, which have no colliders.

use super::World;
use super::pen::Pen;
use crate::api::Body;
use crate::error::Result;
use crate::math::Quat;
use std::f32::consts::TAU;

const GROUNDED_COLOUR: u32 = 0x30_34_3c;
const AIRBORNE_COLOUR: u32 = 0x30_80_f0;
const SEGMENTS: u32 = 24;

/// Each wheel is a circle with one spoke, on a line from the top of its travel.
pub(super) fn draw(pen: &mut Pen, world: &World, vehicle: Body) -> Result<()> {
    let (def, chassis) = (world.vehicle_def(vehicle)?, world.pose(vehicle)?);
    let axle = def.up.cross(def.forward).normalized();
    for index in 0..world.vehicle_state(vehicle)?.wheel_count {
        let (wheel, state) = (world.wheel_def(vehicle, index)?, world.wheel_state(vehicle, index)?);
        let (hub, top) = (pen.place(state.pose.position), pen.place(chassis.to_world(wheel.position)));
        if pen.reaches(hub) {
            let rim = (0..=SEGMENTS).map(|segment| {
                let turn = Quat::from_axis_angle(axle, TAU * segment as f32 / SEGMENTS as f32);
                hub + (state.pose.rotation * turn).rotate(def.forward * wheel.radius)
            });
            let colour = if state.ground.id == 0 { AIRBORNE_COLOUR } else { GROUNDED_COLOUR };
            pen.path([top, hub].into_iter().chain(rim), colour);
        }
    }
    Ok(())
}
