//! A vehicle and its wheels.

use super::State;
use crate::api::{VehicleDef, VehicleInput, WheelDef, WheelInput, WheelState};
use crate::math::Vec3;

#[derive(Debug, Default)]
pub(crate) struct Vehicle {
    pub body: u32,
    pub def: VehicleDef,
    pub input: VehicleInput,
    pub gear: i32,
    /// Seconds until the gear engages.
    pub shifting: f32,
    pub engine_speed: f32,
    pub wheels: Vec<Wheel>,
}

impl Clone for Vehicle {
    fn clone(&self) -> Self {
        Vehicle { wheels: self.wheels.clone(), ..*self }
    }

    /// Reuses the list of wheels, so that saving and restoring need not allocate.
    fn clone_from(&mut self, source: &Self) {
        self.wheels.clone_from(&source.wheels);
        *self = Vehicle { wheels: std::mem::take(&mut self.wheels), ..*source };
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wheel {
    pub def: WheelDef,
    pub input: WheelInput,
    /// Carries the suspension and the tyre's grip to the solver. No handle names it.
    pub joint: u32,
    /// All but the pose, which follows from the chassis's.
    pub report: WheelState,
    /// How far the wheel has rolled, from -π to π.
    pub angle: f32,
    /// The way that the tyre rolls along the ground, and its greatest grip there.
    pub heading: Vec3,
    pub grip: f32,
    /// What the ground last applied along `heading`, and across it.
    pub traction: [f32; 2],
    /// The spin that a newton of traction takes from the wheel in this step. It is 0 while the brake holds.
    pub yielding: f32,
}

impl State {
    /// The joints that handles name, and then those of the wheels and the characters.
    pub fn all_joints(&self) -> impl Iterator<Item = u32> {
        let wheels = self.vehicles.iter().flat_map(|vehicle| &vehicle.wheels).map(|wheel| wheel.joint);
        self.joints.indices().chain(wheels).chain(self.characters.iter().map(|character| character.joint))
    }

    /// Where a body's vehicle is among them, or would be.
    pub fn find_vehicle(&self, body: u32) -> Result<usize, usize> {
        self.vehicles.binary_search_by_key(&body, |vehicle| vehicle.body)
    }
}
