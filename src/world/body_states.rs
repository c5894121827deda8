//! The motion of chosen bodies as a few bytes, with which a server corrects one object on a client.
//!
//! They hold no handles, so the two worlds need not have been built in the same order. The order of the fields here is
//! part of the format.

use super::World;
use crate::api::*;
use crate::control::character;
use crate::error::{Cause, Error, Result};
use crate::math::{Pose, Vec3};
use crate::persist::{self, Contents, Writer, as_damage, stored};
use crate::state::{Character, State, Vehicle, Wheel};

/// A body keeps the forces in its contacts and joints if it is moved by less than this share of its reach, and so does
/// not sag at each small correction.
const SMALL_CORRECTION: f64 = 0.25;

/// The axis and the row of each of a wheel's `forces`.
const WHEEL_ROWS: [(usize, usize); 4] = [(0, 0), (1, 0), (2, 0), (1, 2)];

stored! {
    pub(super) struct BodyMotion {
        pose: Pose,
        velocity: Velocity,
        is_awake: bool,
        /// Seconds at rest.
        rest_time: f32,
        character: Option<CharacterMotion>,
        vehicle: Option<VehicleMotion>,
    }

    struct CharacterMotion {
        input: CharacterInput,
        is_in_air: bool,
        is_crouching: bool,
        is_hindered: bool,
        /// As in `CharacterState`, and the rest as in `Character`.
        ground_velocity: Vec3,
        velocity: Vec3,
        pace: Vec3,
        drift: Vec3,
    }

    struct VehicleMotion {
        input: VehicleInput,
        gear: i32,
        shifting: f32,
        engine_speed: f32,
        wheels: Vec<WheelMotion>,
    }

    struct WheelMotion {
        input: WheelInput,
        spin: f32,
        angle: f32,
        steer: f32,
        extension: f32,
        load: f32,
        traction: [f32; 2],
        /// The solver's warm start along, up and across: that of each drive, and then of the suspension's stop.
        forces: [f32; 4],
    }
}

impl World {
    /// The poses, velocities and sleep of some bodies, with the inputs and the state of their characters and vehicles,
    /// as bytes that load on any platform.
    pub fn body_states(&self, bodies: &[Body]) -> Result<Vec<u8>> {
        check::each("bodies", bodies, |&body| self.pose(body))?;
        let states: Vec<_> = bodies.iter().map(|body| BodyMotion::of(&self.state, Id::unpack(body.id).index)).collect();
        let mut writer = Writer::terse();
        writer.one(&states);
        Ok(persist::seal(Contents::BODY_STATES, &writer.finish()?))
    }

    /// Gives bodies what [`World::body_states`] took from as many of the same kinds, in this world or another.
    pub fn set_body_states(&mut self, bodies: &[Body], bytes: &[u8]) -> Result<()> {
        let states = BodyMotion::read_all(bytes)?;
        check::each("bodies", bodies, |&body| self.pose(body))?;
        if states.len() != bodies.len() {
            let message = format_args!("bodies has {}; expected the {} that bytes has", bodies.len(), states.len());
            return Err(Error::new(Cause::Incompatible, message));
        }
        let each = || bodies.iter().map(|body| Id::unpack(body.id).index).zip(&states);
        check::each("bodies", each(), |(body, given_state)| given_state.check_fit(&self.state, body))?;
        each().for_each(|(body, given_state)| self.set_motion(body, given_state));
        for (&body, given_state) in bodies.iter().zip(&states).filter(|(_, given_state)| !given_state.is_awake) {
            self.set_awake(body, given_state.is_awake)?;
        }
        Ok(())
    }

    fn set_motion(&mut self, body: u32, given_state: &BodyMotion) {
        let (old, index) = (self.state.bodies[body].pose, self.state.bodies[body].active_motion());
        if !given_state.is_awake && !self.state.is_awake(index) && old == given_state.pose {
            return;
        }
        let reach = f64::from(self.state.motions[index].reach);
        let turn = f64::from((given_state.pose.rotation * old.rotation.inverse()).to_rotation_vector().length());
        match (given_state.pose.position - old.position).length() + turn * reach < SMALL_CORRECTION * reach {
            true => self.place(body, given_state.pose),
            false => self.teleport(body, given_state.pose),
        }
        self.change_velocity(body, given_state.velocity);
        self.touch(body);
        if self.state.is_awake(index) {
            let motion = &mut self.state.motions[index];
            (motion.rest_time, motion.rest_velocity) = (given_state.rest_time, given_state.velocity.linear);
        }
        if let (Ok(place), Some(given)) = (self.state.find_vehicle(body), &given_state.vehicle) {
            given.give_to(&mut self.state.vehicles[place]);
            for (index, wheel) in given.wheels.iter().enumerate() {
                let controls = self.state.joints[self.state.vehicles[place].wheels[index].joint].controls;
                let axes = &mut self.state.controls[controls].axes;
                WHEEL_ROWS
                    .into_iter()
                    .zip(wheel.forces)
                    .for_each(|((axis, row), force)| axes[axis].forces[row] = force);
            }
        }
        if let (Ok(place), Some(given)) = (self.state.find_character(body), &given_state.character) {
            let mut record = self.state.characters[place].clone();
            let capsule = self.state.colliders.get(record.capsule);
            if let Some(capsule) = capsule.filter(|_| record.report.is_crouching != given.is_crouching.into()) {
                character::set_stance(&mut self.state, &mut record, capsule, given.is_crouching.into());
                self.swept_bounds.mark_reshaped(&mut self.state, index);
            }
            given.give_to(&mut record, given_state.pose);
            self.state.characters[place] = record;
        }
    }
}

impl BodyMotion {
    fn of(state: &State, body: u32) -> Self {
        let (pose, index) = (state.bodies[body].pose, state.bodies[body].active_motion());
        BodyMotion {
            pose,
            velocity: state.motions[index].velocity,
            is_awake: state.is_awake(index),
            rest_time: state.motions[index].rest_time,
            character: state.find_character(body).ok().map(|place| CharacterMotion::of(&state.characters[place])),
            vehicle: state.find_vehicle(body).ok().map(|place| VehicleMotion::of(state, &state.vehicles[place])),
        }
    }

    /// They come from a network, so every value is checked as the call that sets it would.
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>> {
        let mut states: Vec<Self> = persist::open(Contents::BODY_STATES, bytes)?.terse().whole()?;
        states.iter_mut().try_for_each(Self::check).map_err(as_damage).map(|()| states)
    }

    fn check(&mut self) -> Result<()> {
        self.pose = check::pose("pose", &self.pose)?;
        self.velocity.checked("velocity")?;
        check::not_negative("rest_time", self.rest_time)?;
        if let Some(it) = &self.character {
            it.input.checked()?;
            check::each("velocities", [it.ground_velocity, it.velocity, it.pace, it.drift], |it| {
                check::vector("velocity", it)
            })?;
        }
        if let Some(it) = &self.vehicle {
            it.input.checked(VEHICLE_MAX_GEARS)?;
            check::within("gear", it.gear, -1, VEHICLE_MAX_GEARS as i32)?;
            check::each("wheels", &it.wheels, |wheel| {
                let sizes =
                    [it.shifting, it.engine_speed, wheel.spin, wheel.angle, wheel.steer, wheel.extension, wheel.load];
                check::each("numbers", sizes.into_iter().chain(wheel.traction).chain(wheel.forces), |size| {
                    check::not_negative("size", size.abs())
                })?;
                wheel.input.checked()
            })?;
        }
        Ok(())
    }

    fn check_fit(&self, state: &State, body: u32) -> Result<()> {
        let describe = |is_character: bool, wheels: Option<usize>| match (is_character, wheels) {
            (_, Some(wheels)) => format!("a vehicle of {wheels} wheels"),
            (true, None) => "a character".into(),
            (false, None) => "a plain body".into(),
        };
        let own = (
            state.find_character(body).is_ok(),
            state.find_vehicle(body).ok().map(|place| state.vehicles[place].wheels.len()),
        );
        let given = (self.character.is_some(), self.vehicle.as_ref().map(|vehicle| vehicle.wheels.len()));
        if own == given {
            return Ok(());
        }
        let message =
            format_args!("body is {}; expected {}, as bytes has", describe(own.0, own.1), describe(given.0, given.1));
        Err(Error::new(Cause::Incompatible, message))
    }
}

impl CharacterMotion {
    fn of(character: &Character) -> Self {
        let Character { input, report, velocity, pace, drift, .. } = *character;
        CharacterMotion {
            input,
            is_in_air: report.footing == FOOTING_AIR && !character.is_stale,
            is_crouching: report.is_crouching == 1,
            is_hindered: report.is_hindered == 1,
            ground_velocity: report.ground_velocity,
            velocity,
            pace,
            drift,
        }
    }

    /// It finds its ground in this world when it next moves.
    fn give_to(&self, character: &mut Character, pose: Pose) {
        let CharacterMotion { input, velocity, pace, drift, .. } = *self;
        *character = Character { input, pose, velocity, pace, drift, is_stale: !self.is_in_air, ..*character };
        if self.is_in_air {
            character.leave_ground();
        }
        (character.report.ground_velocity, character.report.is_hindered) =
            (self.ground_velocity, self.is_hindered.into());
    }
}

impl VehicleMotion {
    fn of(state: &State, vehicle: &Vehicle) -> Self {
        let wheel =
            |&Wheel {
                 input, joint, angle, traction, report: WheelState { spin, steer, extension, load, .. }, ..
             }: &Wheel| {
                let axes = &state.controls[state.joints[joint].controls].axes;
                let forces = WHEEL_ROWS.map(|(axis, row)| axes[axis].forces[row]);
                WheelMotion { input, spin, angle, steer, extension, load, traction, forces }
            };
        let Vehicle { input, gear, shifting, engine_speed, .. } = *vehicle;
        VehicleMotion { input, gear, shifting, engine_speed, wheels: vehicle.wheels.iter().map(wheel).collect() }
    }

    fn give_to(&self, vehicle: &mut Vehicle) {
        let top = vehicle.def.gear_count as i32;
        vehicle.input = VehicleInput { gear: self.input.gear.min(top), ..self.input };
        (vehicle.gear, vehicle.shifting, vehicle.engine_speed) = (self.gear.min(top), self.shifting, self.engine_speed);
        for (wheel, &WheelMotion { input, spin, angle, steer, extension, load, traction, .. }) in
            vehicle.wheels.iter_mut().zip(&self.wheels)
        {
            *wheel = Wheel {
                input,
                angle,
                traction,
                report: WheelState { spin, steer, extension, load, ..wheel.report },
                ..*wheel
            };
        }
    }
}
