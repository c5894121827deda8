//! Filling the world, a sensor or the space around one body with a fluid.

use super::World;
use crate::api::{Body, COLLIDER_SENSOR, Collider, FluidDef};
use crate::error::{Cause, Error, Result};
use crate::graph::sleep;
use crate::state::NONE;
use std::ops::Bound::{Excluded, Unbounded};

impl World {
    /// The fluid that fills the world, if any does.
    pub fn fluid(&self) -> Option<FluidDef> {
        self.state.fluids.get(&0).copied()
    }

    /// Fills the world with a fluid, as air or a sea, or with `None` empties it. A change wakes every body.
    pub fn set_fluid(&mut self, def: Option<&FluidDef>) -> Result<()> {
        if self.change_fluid(0, def)? {
            (0..self.state.motions.len() as u32).for_each(|motion| sleep::disturb(&mut self.state, motion));
        }
        Ok(())
    }

    /// The fluid that one body has to itself, if any.
    pub fn body_fluid(&self, body: Body) -> Result<Option<FluidDef>> {
        self.state.bodies.find("body", body).map(|_| self.state.fluids.get(&body.id).copied())
    }

    /// Puts one body in a fluid of its own, as in the wave that is under it, or with `None` takes it out. A change
    /// wakes it.
    pub fn set_body_fluid(&mut self, body: Body, def: Option<&FluidDef>) -> Result<()> {
        let index = self.state.bodies.find("body", body)?;
        if self.change_fluid(body.id, def)? {
            let motion = self.state.bodies[index].active_motion();
            sleep::disturb(&mut self.state, motion);
        }
        Ok(())
    }

    /// The fluid that fills a sensor, if any does.
    pub fn collider_fluid(&self, collider: Collider) -> Result<Option<FluidDef>> {
        self.state.colliders.find("collider", collider).map(|_| self.state.fluids.get(&collider.id).copied())
    }

    /// Fills a sensor with a fluid, which acts on the bodies that overlap it, or with `None` empties it. A change wakes
    /// those.
    pub fn set_collider_fluid(&mut self, collider: Collider, def: Option<&FluidDef>) -> Result<()> {
        let index = self.state.colliders.find("collider", collider)?;
        let checked = def.map(FluidDef::checked).transpose()?;
        if checked.is_some() && self.state.colliders[index].settings.flags & COLLIDER_SENSOR == 0 {
            let message = format_args!("collider is {:#x}, which is not a sensor; expected a sensor", collider.id);
            return Err(Error::new(Cause::Incompatible, message));
        }
        if self.change_fluid(collider.id, def)? {
            self.wake_around(index);
        }
        Ok(())
    }

    /// Returns whether that is a change.
    fn change_fluid(&mut self, owner: u64, def: Option<&FluidDef>) -> Result<bool> {
        let def = def.map(FluidDef::checked).transpose()?;
        Ok(def
            != if let Some(def) = def {
                self.state.fluids.insert(owner, def)
            } else {
                self.state.fluids.remove(&owner)
            })
    }

    /// For a collider that comes, goes or moves. A sensor's pairs wake nothing by themselves.
    #[inline]
    pub(super) fn stir_fluid(&mut self, collider: u32) {
        if !self.state.fluids.is_empty() && self.state.fluids.contains_key(&self.state.colliders.handle(collider).id) {
            self.wake_around(collider);
        }
    }

    pub(super) fn stir_fluids_on(&mut self, body: u32) {
        let mut collider = if self.state.fluids.is_empty() { NONE } else { self.state.bodies[body].first_collider };
        while collider != NONE {
            self.stir_fluid(collider);
            collider = self.state.colliders[collider].next;
        }
    }

    /// A tide lifts what sleeps in it.
    pub(super) fn stir_moving_fluids(&mut self) {
        let mut last = 0;
        while let Some((&id, _)) = self.state.fluids.range((Excluded(last), Unbounded)).next() {
            last = id;
            let Some(collider) = self.state.colliders.get(Collider { id }) else { continue };
            let motion = &self.state.motions[self.state.bodies[self.state.colliders[collider].body].active_motion()];
            if motion.velocity != Default::default() && (!motion.is_dynamic || motion.rest_time == 0.0) {
                self.wake_around(collider);
            }
        }
    }

    fn wake_around(&mut self, collider: u32) {
        if self.state.colliders[collider].is_present {
            let (bounds, mask) = (self.broad.padded_bounds(collider), self.broad.mask(collider));
            for &other in self.scratch.near.found_by(|visit| self.broad.moving_overlaps(&bounds, mask, visit)) {
                let (own, body) = (self.state.colliders[collider].body, self.state.colliders[other].body);
                let motion = self.state.bodies[body].active_motion();
                if body != own {
                    sleep::disturb(&mut self.state, motion);
                }
            }
        }
    }
}
