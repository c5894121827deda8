//! Making a body a vehicle, driving it and reading it.

use super::World;
use crate::api::*;
use crate::control::vehicle;
use crate::error::{Cause, Error, Result};
use crate::state::Vehicle;

impl World {
    /// Makes a body the chassis of a vehicle with no wheels, or changes the vehicle that it is. The wheels act while
    /// the body is dynamic.
    pub fn set_vehicle(&mut self, body: Body, def: &VehicleDef) -> Result<()> {
        let (body, def) = (self.state.bodies.find("body", body)?, def.checked()?);
        match self.state.find_vehicle(body) {
            Ok(vehicle) => {
                let vehicle = &mut self.state.vehicles[vehicle];
                (vehicle.def, vehicle.gear) = (def, vehicle.gear.min(def.gear_count as i32));
                vehicle.input.gear = vehicle.input.gear.min(def.gear_count as i32);
            }
            Err(place) => self
                .state
                .vehicles
                .insert(place, Vehicle { body, def, engine_speed: def.idle_speed, ..Vehicle::default() }),
        }
        self.touch(body);
        Ok(())
    }

    /// Takes the wheels and the engine off a body.
    pub fn remove_vehicle(&mut self, body: Body) -> Result<()> {
        self.destroy_vehicle(self.state.vehicles[self.find_vehicle(body)?].body);
        Ok(())
    }

    /// The chassis of every vehicle.
    pub fn vehicles(&self) -> impl Iterator<Item = Body> {
        self.state.vehicles.iter().map(|vehicle| self.state.bodies.handle(vehicle.body))
    }

    /// The settings of a body's vehicle.
    pub fn vehicle_def(&self, body: Body) -> Result<VehicleDef> {
        Ok(self.state.vehicles[self.find_vehicle(body)?].def)
    }

    /// Adds a wheel, and returns its number. They count from 0.
    pub fn add_wheel(&mut self, body: Body, def: &WheelDef) -> Result<u32> {
        let (vehicle, def) = (self.find_vehicle(body)?, def.checked()?);
        let number = self.state.vehicles[vehicle].wheels.len() as u32;
        check::within("the number of wheels on body", number + 1, 1, VEHICLE_MAX_WHEELS)?;
        vehicle::add_wheel(&mut self.state, vehicle, def);
        self.touch(self.state.vehicles[vehicle].body);
        Ok(number)
    }

    /// The settings of a wheel.
    pub fn wheel_def(&self, body: Body, wheel: u32) -> Result<WheelDef> {
        self.find_wheel(body, wheel).map(|(vehicle, wheel)| self.state.vehicles[vehicle].wheels[wheel].def)
    }

    /// Changes a wheel, and wakes the vehicle.
    pub fn set_wheel_def(&mut self, body: Body, wheel: u32, def: &WheelDef) -> Result<()> {
        let (vehicle, wheel) = self.find_wheel(body, wheel)?;
        self.state.vehicles[vehicle].wheels[wheel].def = def.checked()?;
        self.touch(self.state.vehicles[vehicle].body);
        Ok(())
    }

    /// What the driver is doing.
    pub fn vehicle_input(&self, body: Body) -> Result<VehicleInput> {
        Ok(self.state.vehicles[self.find_vehicle(body)?].input)
    }

    /// Sets the pedals and the steering, and wakes the vehicle if that is a change.
    pub fn set_vehicle_input(&mut self, body: Body, input: &VehicleInput) -> Result<()> {
        let vehicle = self.find_vehicle(body)?;
        let Vehicle { body, def, input: old, .. } = &mut self.state.vehicles[vehicle];
        let (body, input) = (*body, input.checked(def.gear_count)?);
        if std::mem::replace(old, input) != input {
            self.touch(body);
        }
        Ok(())
    }

    /// What is done to one wheel.
    pub fn wheel_input(&self, body: Body, wheel: u32) -> Result<WheelInput> {
        self.find_wheel(body, wheel).map(|(vehicle, wheel)| self.state.vehicles[vehicle].wheels[wheel].input)
    }

    /// Drives, brakes or steers one wheel on top of what the driver does, and wakes the vehicle if that is a change.
    pub fn set_wheel_input(&mut self, body: Body, wheel: u32, input: &WheelInput) -> Result<()> {
        let ((vehicle, wheel), input) = (self.find_wheel(body, wheel)?, input.checked()?);
        if std::mem::replace(&mut self.state.vehicles[vehicle].wheels[wheel].input, input) != input {
            self.touch(self.state.vehicles[vehicle].body);
        }
        Ok(())
    }

    /// A vehicle's speed, engine speed and gear.
    pub fn vehicle_state(&self, body: Body) -> Result<VehicleState> {
        let vehicle = &self.state.vehicles[self.find_vehicle(body)?];
        Ok(VehicleState {
            speed: self.velocity(body)?.linear.dot(self.pose(body)?.rotation.rotate(vehicle.def.forward)),
            engine_speed: vehicle.engine_speed,
            gear: vehicle.gear,
            wheel_count: vehicle.wheels.len() as u32,
        })
    }

    /// Where to draw a wheel, and what it stands on.
    pub fn wheel_state(&self, body: Body, wheel: u32) -> Result<WheelState> {
        let (vehicle, wheel) = self.find_wheel(body, wheel)?;
        let Vehicle { def, wheels, .. } = &self.state.vehicles[vehicle];
        Ok(WheelState { pose: vehicle::hub_pose(&self.pose(body)?, def, &wheels[wheel]), ..wheels[wheel].report })
    }

    /// Does nothing to a body that is not a vehicle.
    pub(super) fn destroy_vehicle(&mut self, body: u32) {
        if let Ok(vehicle) = self.state.find_vehicle(body) {
            let vehicle = self.state.vehicles.remove(vehicle);
            vehicle::remove_wheels(&mut self.state, &vehicle.wheels);
        }
    }

    fn find_vehicle(&self, body: Body) -> Result<usize> {
        self.state.find_vehicle(self.state.bodies.find("body", body)?).map_err(|_| {
            Error::new(
                Cause::Incompatible,
                format_args!("body is {:#x}, which has no vehicle; expected a chassis", body.id),
            )
            .about(body.id)
        })
    }

    fn find_wheel(&self, body: Body, wheel: u32) -> Result<(usize, usize)> {
        let vehicle = self.find_vehicle(body)?;
        match self.state.vehicles[vehicle].wheels.len() {
            count if (wheel as usize) < count => Ok((vehicle, wheel as usize)),
            count => {
                Err(Error::new(Cause::OutOfRange, format_args!("wheel is {wheel}; expected a number below {count}")))
            }
        }
    }
}
