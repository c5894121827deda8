//! What decides how colliders meet: materials, ignored pairs and the callback.

use super::World;
use crate::api::*;
use crate::error::{Cause, Error, Result};
use crate::graph::{pairs, sleep};
use crate::state::State;

impl World {
    /// Defines the material with a number from 0 to 65,533 or, with `None`, undefines it. What has an undefined number
    /// takes its collider's friction and restitution. A change wakes what rests on it, and looks at every pair.
    pub fn set_material(&mut self, number: u32, def: Option<&MaterialDef>) -> Result<()> {
        let (number, def) = (material_number("number", number)?, def.map(MaterialDef::checked).transpose()?);
        if self.state.materials.get(number) != def.as_ref() {
            self.state.materials.set(number, def);
            self.refresh_contacts(|numbers| numbers.contains(&number));
        }
        Ok(())
    }

    /// The material with a number, if it is defined.
    pub fn material(&self, number: u32) -> Result<Option<MaterialDef>> {
        Ok(self.state.materials.get(material_number("number", number)?).copied())
    }

    /// Sets what two material numbers have where they meet, in either order. With `None` they combine again.
    pub fn set_material_pair(&mut self, first: u32, second: u32, def: Option<&MaterialPairDef>) -> Result<()> {
        let [a, b] = [material_number("first", first)?, material_number("second", second)?];
        let def = def.map(MaterialPairDef::checked).transpose()?;
        if self.state.materials.pair([a, b]) != def.as_ref() {
            self.state.materials.set_pair([a, b], def);
            self.refresh_contacts(|numbers| numbers == [a, b] || numbers == [b, a]);
        }
        Ok(())
    }

    /// What has been set for two material numbers, if anything.
    pub fn material_pair(&self, first: u32, second: u32) -> Result<Option<MaterialPairDef>> {
        Ok(self.state.materials.pair([material_number("first", first)?, material_number("second", second)?]).copied())
    }

    /// Has two colliders pass through each other, unseen if one is a sensor, or meet again. It wakes what that
    /// concerns.
    pub fn set_pair_ignored(&mut self, first: Collider, second: Collider, is_ignored: bool) -> Result<()> {
        let colliders = [self.state.colliders.find("first", first)?, self.state.colliders.find("second", second)?];
        if first == second {
            let message = format_args!("second is {:#x}, which is also first; expected another collider", second.id);
            return Err(Error::new(Cause::Incompatible, message));
        }
        if self.state.ignored.contains(colliders) != is_ignored {
            self.state.ignored.set(colliders, is_ignored);
            self.state.pair_of(colliders).into_iter().for_each(|pair| refresh(&mut self.state, pair));
        }
        Ok(())
    }

    /// Whether [`set_pair_ignored`](Self::set_pair_ignored) keeps two colliders from meeting.
    pub fn is_pair_ignored(&self, first: Collider, second: Collider) -> Result<bool> {
        let colliders = [self.state.colliders.find("first", first)?, self.state.colliders.find("second", second)?];
        Ok(self.state.ignored.contains(colliders))
    }

    /// Sets the function that may refuse or alter each contact of a collider with `COLLIDER_CALLBACK`. A step calls it
    /// from any of its threads, in no set order and perhaps more than once for a contact. Results are repeatable only
    /// if its answer follows from its argument and from what stays the same during the step.
    pub fn set_contact_filter(&mut self, filter: Option<Box<ContactFilter>>) {
        self.contact_filter = filter.map(Into::into);
    }

    fn refresh_contacts(&mut self, concerns: impl Fn([u16; 2]) -> bool) {
        let state = &mut self.state;
        for index in 0..state.vehicles.len() {
            let vehicle = &state.vehicles[index];
            if vehicle.wheels.iter().any(|wheel| concerns([wheel.report.ground_material as u16; 2])) {
                sleep::disturb(state, state.bodies[vehicle.body].active_motion());
            }
        }
        for pair in 0..state.pairs.len() as u32 {
            if state.manifolds_of(pair).any(|manifold| concerns(state.manifolds[manifold].materials)) {
                refresh(state, pair);
            }
        }
    }
}

fn refresh(state: &mut State, pair: u32) {
    sleep::wake_touching(state, pair);
    pairs::refresh(state, pair);
}
