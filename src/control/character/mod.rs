//! Characters: capsules that walk.
//!
//! A character is a dynamic body, so whatever meets it meets a finite mass. But after the solver has run, its motion is
//! worked out afresh by sweeps, which is what climbs steps, keeps to the ground and keeps it out of walls. Left alone
//! it goes exactly where its input says, and the solver is spared its contacts with the level. Near bodies that can
//! move it gets those contacts, and a joint with the ground for traction. While it is *hindered*, because it pushes or
//! is pushed, the solver's result says how far the sweeps take it.

mod advance;
mod alone;
mod contacts;
mod ground;
mod obstacle;
mod prepare;
mod separation;
mod slip;
mod surroundings;
mod walk;

pub(crate) use advance::{Advance, advance, carry, is_near_another, is_shoved, take_back};
pub(crate) use alone::move_alone;
pub(crate) use contacts::share_contacts;
pub(crate) use prepare::{change_stance, prepare, set_stance};
pub(crate) use surroundings::{Setting, Workspace};

use crate::api::{CharacterDef, Mass};
use crate::geometry::Geometry;
use crate::math::{Frame, Quat, Real, Vec3};
use crate::query::Slopes;
use crate::state::{Character, State};

/// The capsule of a character that is this tall, and its place in the body.
pub(crate) fn capsule(def: &CharacterDef, height: f32) -> (Geometry, Frame) {
    let half_length = 0.5 * height - def.radius;
    let geometry = Geometry::capsule(def.radius, if half_length < 1e-5 { 0.0 } else { half_length });
    (geometry.expect("the def was checked"), Frame { position: Vec3::Y * (0.5 * height), ..Frame::IDENTITY })
}

/// Its rotation is locked, so any inertia of the right order serves.
pub(crate) fn mass(def: &CharacterDef) -> Mass {
    Mass {
        mass: def.mass,
        center: Vec3::Y * (0.5 * def.height),
        inertia: Vec3::splat(def.mass * def.radius * def.height / 6.0),
        inertia_rotation: Quat::IDENTITY,
    }
}

/// The motion state and the capsule of a character that this step moves.
fn active_parts(state: &State, character: &Character) -> Option<(u32, u32)> {
    let motion = state.bodies[character.body].active_motion();
    let capsule = state.colliders.get(character.capsule)?;
    (state.is_awake(motion) && state.motions[motion].is_dynamic).then_some((motion, capsule))
}

impl Character {
    fn up(&self) -> Vec3 {
        self.pose.rotation.rotate(Vec3::Y)
    }

    fn least_upright(&self) -> f32 {
        Slopes::cosine_of(self.def.max_slope)
    }

    /// Over the ground.
    fn wanted_velocity(&self) -> Vec3 {
        if self.separation == Vec3::ZERO { self.input.velocity } else { self.input.velocity + self.separation }
    }

    /// The velocity along the ground whose level part is `pace`.
    fn along_ground(&self, pace: Vec3) -> Vec3 {
        let (up, normal) = (self.up(), self.report.ground_normal);
        pace - up * (pace.dot(normal) * normal.dot(up).inverse_or_zero())
    }

    /// The velocity over the ground that its input asks for. On an edge, it goes round it.
    fn stride(&self) -> Vec3 {
        let stride = self.along_ground(self.wanted_velocity().across(self.up()));
        stride - self.contact_normal * stride.dot(self.contact_normal).negative_part()
    }
}
