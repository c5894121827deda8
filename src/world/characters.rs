//! Adding characters, steering them and reading them.

use super::World;
use crate::api::*;
use crate::control::character::{self, Setting};
use crate::control::foothold;
use crate::error::{Cause, Error, Result};
use crate::math::{Pose, Vec3};
use crate::solver::Pace;
use crate::state::Character;

impl World {
    /// Adds a character with its feet at `pose`, whose y is its up. It is a dynamic body with one capsule, and is
    /// read, teleported, filtered and removed as any other.
    pub fn add_character(&mut self, def: &CharacterDef, pose: &Pose) -> Result<Body> {
        let (def, pose) = (def.checked()?, check::pose("pose", pose)?);
        let locked_axes = LOCK_ANGULAR_X | LOCK_ANGULAR_Y | LOCK_ANGULAR_Z;
        self.check_memory_for_collider()?;
        self.check_memory_for_joint()?;
        self.check_memory_for_mass()?;
        let mass = character::mass(&def).checked()?;
        let handle = self.add_body(&BodyDef { pose, locked_axes, ..BodyDef::default() })?;
        let body = self.state.bodies.find("character", handle)?;
        self.set_mass_reserved(body, Some(mass));
        let (geometry, frame) = character::capsule(&def, def.height);
        let capsule = self.add_collider_reserved(
            handle,
            &geometry,
            &ColliderDef { frame, friction: 0.0, ..ColliderDef::default() },
        )?;

        let (joint, motion) = (foothold::add(&mut self.state, body), self.state.bodies[body].motion);
        (self.state.motions[motion].is_character, self.state.motions[motion].is_soft) =
            (true, def.separation_speed > 0.0);
        let mut character = Character { body, capsule, joint, def, pose, is_stale: true, ..Character::default() };
        character.leave_ground();
        let (Ok(place) | Err(place)) = self.state.find_character(body);
        self.state.characters.insert(place, character);
        Ok(handle)
    }

    /// The body of every character.
    pub fn characters(&self) -> impl Iterator<Item = Body> {
        self.state.characters.iter().map(|character| self.state.bodies.handle(character.body))
    }

    /// A character's settings.
    pub fn character_def(&self, character: Body) -> Result<CharacterDef> {
        Ok(self.state.characters[self.find_character(character)?].def)
    }

    /// Changes a character's settings, and wakes it. One that grows into something is pushed out by the next step.
    pub fn set_character_def(&mut self, character: Body, def: &CharacterDef) -> Result<()> {
        let (index, def) = (self.find_character(character)?, def.checked()?);
        let (record, mass) = (&self.state.characters[index], character::mass(&def).checked()?);
        if self.state.given_mass(self.state.bodies[record.body].motion).is_none() {
            self.check_memory_for_mass()?;
        }
        let (capsule, height) = (record.capsule, Character { def, ..record.clone() }.height());
        if let Ok(old) = self.collider_def(capsule)
            && (record.def.radius, record.height()) != (def.radius, height)
        {
            let (geometry, frame) = character::capsule(&def, height);
            self.set_collider_def(capsule, Some(&geometry), &ColliderDef { frame, scale: Vec3::splat(1.0), ..old })?;
        }
        self.state.characters[index].def = def;
        let (body, is_soft) = (self.state.characters[index].body, def.separation_speed > 0.0);
        let motion = self.state.bodies[body].motion;
        if std::mem::replace(&mut self.state.motions[motion].is_soft, is_soft) != is_soft {
            self.touch(body);
            self.swept_bounds.mark_reshaped(&mut self.state, motion);
        }
        self.set_mass_reserved(body, Some(mass));
        Ok(())
    }

    /// What a character tries to do.
    pub fn character_input(&self, character: Body) -> Result<CharacterInput> {
        Ok(self.state.characters[self.find_character(character)?].input)
    }

    /// Steers a character, and wakes it if that is a change.
    pub fn set_character_input(&mut self, character: Body, input: &CharacterInput) -> Result<()> {
        let (index, input) = (self.find_character(character)?, input.checked()?);
        if std::mem::replace(&mut self.state.characters[index].input, input) != input {
            self.touch(self.state.characters[index].body);
        }
        Ok(())
    }

    /// A character's ground and stance, as the last step left them.
    pub fn character_state(&self, character: Body) -> Result<CharacterState> {
        Ok(self.state.characters[self.find_character(character)?].report)
    }

    /// Moves one character by its input for `dt` seconds, as a step would, while all else stands still and stops it as
    /// the level does. It pushes nothing and reports no events. A character whose controller is suspended stays where
    /// it is.
    pub fn move_character(&mut self, character: Body, dt: f32) -> Result<()> {
        let (index, dt) = (self.find_character(character)?, check::within("dt", dt, 0.0, MAX_STEP)?);
        let body = self.state.characters[index].body;
        let motion = self.state.bodies[body].active_motion();
        if dt < MIN_STEP || !self.state.motions[motion].is_dynamic || !self.state.bodies[body].is_enabled {
            return Ok(());
        }
        self.touch(body);
        let (filter, mut record) = (self.filter_in_use(), self.state.characters[index].clone());
        let World { settings, params, state, broad, swept_bounds, scratch, .. } = self;
        let setting = Setting { is_alone: true, ..Setting::new(broad, filter.as_deref(), settings, dt) };
        let workspace = scratch.walkers.workspace();
        if character::change_stance(state, &setting, workspace, &mut record) {
            swept_bounds.mark_reshaped(state, motion);
        }
        character::move_alone(state, &setting, (settings, Pace::even(params, dt).substeps), workspace, &mut record);
        if state.colliders.get(record.capsule).is_some() {
            self.teleport(body, record.pose);
            self.change_velocity(body, Velocity { linear: record.velocity, angular: Vec3::ZERO });
        }
        self.state.characters[index] = record;
        Ok(())
    }

    /// Does nothing to a body that is not a character.
    pub(super) fn destroy_character(&mut self, body: u32) {
        if let Ok(index) = self.state.find_character(body) {
            let character = self.state.characters.remove(index);
            foothold::remove(&mut self.state, character.joint);
        }
    }

    fn find_character(&self, character: Body) -> Result<usize> {
        self.state.find_character(self.state.bodies.find("character", character)?).map_err(|_| {
            let message = format_args!("character is {:#x}, which is a plain body; expected a character", character.id);
            Error::new(Cause::Incompatible, message).about(character.id)
        })
    }
}
