//! What a character's sweeps leave it touching, and which of those it has just hit. The solver knows nothing of them.

use super::obstacle::GAP;
use super::surroundings::Surroundings;
use crate::api::{COLLIDER_HIT_EVENTS, EVENT_HIT, Event, NO_MATERIAL};
use crate::control::foothold;
use crate::math::Point;
use crate::query::WALL;
use crate::state::{CHARACTER_CONTACTS, Character, CharacterContact, State};

/// A contact continues one of the last step if the cosine between their normals is above this: about 25 degrees.
const SAME_SURFACE: f32 = 0.9;

impl Surroundings<'_> {
    pub fn contacts_at(&mut self, place: Point) -> [CharacterContact; CHARACTER_CONTACTS] {
        if self.touched != Some(place) {
            self.touch(place);
        }
        let feet = place - self.capsule.up * self.capsule.radius;
        std::array::from_fn(|index| {
            self.workspace.contacts.get(index).map_or_else(CharacterContact::default, |contact| CharacterContact {
                collider: self.state.colliders.handle(contact.collider),
                offset: (contact.nearest.point - feet).to_f32(),
                normal: contact.nearest.normal.to_f32(),
                gap: (contact.nearest.clearance + GAP) as f32,
                child: contact.child,
                material: match contact.material {
                    NO_MATERIAL => self.state.colliders[contact.collider].settings.material,
                    material => material,
                },
            })
        })
    }
}

impl Character {
    /// How fast it was closing with a new contact when the step began, if a collider asks for hits. It does not hit
    /// what it leans on, or the stairs that it walks up.
    pub(super) fn hit_speed(&self, state: &State, contact: &CharacterContact, feet: Point, is_walking: bool) -> f32 {
        let colliders = state.colliders.get(contact.collider).zip(state.colliders.get(self.capsule));
        let Some((other, own)) = colliders.filter(|_| state.events.is_watching()) else { return 0.0 };
        let is_asked =
            (state.colliders[other].settings.flags | state.colliders[own].settings.flags) & COLLIDER_HIT_EVENTS != 0;
        let is_old = self.contacts.iter().any(|old| old.normal.dot(contact.normal) > SAME_SURFACE);
        if !is_asked || is_old || is_walking && f64::from(contact.normal.dot(self.up())) > WALL {
            return 0.0;
        }
        let surface = foothold::velocity_at(state, state.colliders[other].body, feet + contact.offset.to_f64());
        (surface - self.velocity).dot(contact.normal)
    }
}

/// Nothing if the step has reported a hit between the two already, as the solver or another character may have.
pub(super) fn report_hit(state: &mut State, character: &Character, contact: &CharacterContact, speed: f32) {
    let pair = [contact.collider, character.capsule];
    let [Some(other), Some(own)] = pair.map(|collider| state.colliders.get(collider)) else { return };
    let is_same =
        |event: &Event| event.kind == EVENT_HIT && pair.contains(&event.collider_a) && pair.contains(&event.collider_b);
    if !state.events.pending.iter().any(is_same) {
        let event = Event {
            position: character.pose.position + contact.offset.to_f64(),
            normal: contact.normal,
            speed,
            impulse: speed * character.def.mass,
            material_a: contact.material.into(),
            material_b: state.colliders[own].settings.material.into(),
            child_a: contact.child,
            ..state.event(EVENT_HIT, [other, own])
        };
        state.events.pending.push(event);
    }
}

/// Tells the characters that one has come up against, if they moved before it did.
pub(crate) fn share_contacts(state: &mut State, index: usize) {
    let Character { contacts, capsule, pose, .. } = state.characters[index];
    let Some(material) = state.colliders.get(capsule).map(|own| state.colliders[own].settings.material) else { return };
    for contact in contacts {
        let body = state.colliders.get(contact.collider).map(|other| state.colliders[other].body);
        let Some(Ok(other)) = body.map(|body| state.find_character(body)) else { continue };
        let other = &mut state.characters[other];
        let offset = (pose.position - other.pose.position).to_f32() + contact.offset;
        if let Some(free) = other.contacts.iter_mut().find(|it| it.collider == capsule || it.collider.id == 0) {
            *free =
                CharacterContact { collider: capsule, offset, normal: -contact.normal, child: 0, material, ..contact };
        }
    }
}
