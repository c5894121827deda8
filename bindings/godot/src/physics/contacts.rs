//! The contacts that a body reports after a step.

use super::object::Object;
use super::{Mode, Physics};
use crate::convert::{self, position, vector};
use crate::log::Result;
use dolmen::{Collider, EVENT_HIT, Event, World};
use godot::builtin::{Rid, Vector3};
use std::collections::BTreeMap;

/// All is in world axes.
#[derive(Clone, Copy)]
pub struct Contact {
    pub position: Vector3,
    /// The way that the other body pushes this one.
    pub normal: Vector3,
    pub depth: f32,
    /// On this body, in the whole step.
    pub impulse: Vector3,
    pub own_part: u32,
    pub own_velocity: Vector3,
    pub other: Rid,
    pub other_instance: u64,
    pub other_part: u32,
    pub other_velocity: Vector3,
}

/// A hit, as the body of its first collider sees it.
struct Blow {
    colliders: [Collider; 2],
    position: Vector3,
    normal: Vector3,
    speed: f32,
    impulse: f32,
}

impl Physics {
    pub fn contact(&self, rid: Rid, index: i32) -> Result<&Contact> {
        let contacts = &self.objects.get(rid)?.body.contacts;
        Ok(&contacts[convert::index(index, contacts.len())?])
    }

    /// Scripts judge an impact by the velocities that a contact reports, so those are from before the step.
    pub(super) fn note_velocities(&mut self, space: Rid) -> Result {
        let space = self.spaces.get(space)?;
        for &rid in &space.reporters {
            let object = self.objects.get_mut(rid)?;
            if let Some(home) = object.home.filter(|_| object.body.mode.is_rigid()) {
                object.body.last_motion = space.world.velocity(home.body)?;
            }
        }
        Ok(())
    }

    pub(super) fn list_contacts(&mut self, space_rid: Rid, step: f32) -> Result {
        let space = self.spaces.get(space_rid)?;
        if space.reporters.is_empty() {
            return Ok(());
        }
        let (blows, mut moved) = (blows_by_body(space.world.events()), space.moved.clone());
        moved.sort_unstable();
        let (mut lists, mut still) = (Vec::new(), Vec::new());
        for &rid in &space.reporters {
            let object = self.objects.get(rid)?;
            let (Some(home), has_moved) = (object.home, moved.binary_search(&rid).is_ok()) else { continue };
            // A kinematic body is touched while it stands still.
            let is_kinematic = object.body.mode == Mode::Kinematic;
            if has_moved || is_kinematic {
                let blows = blows.get(&home.body).map_or(&[][..], Vec::as_slice);
                lists.push((rid, self.contacts_of(object, &space.world, home.body, blows, step)?));
                still.extend((!has_moved && !space.driven.contains(&rid)).then_some(rid));
            }
        }
        self.spaces.get_mut(space_rid)?.moved.append(&mut still);
        lists.into_iter().try_for_each(|(rid, contacts)| self.body_mut(rid).map(|body| body.contacts = contacts))
    }

    /// A body that bounces has left its contact by the end of the step, so the hits are listed too.
    fn contacts_of(
        &self,
        object: &Object,
        world: &World,
        body: dolmen::Body,
        blows: &[Blow],
        step: f32,
    ) -> Result<Vec<Contact>> {
        let mut found = Vec::new();
        for point in world.contacts(body)? {
            let (colliders, normal) = ([point.collider, point.other_collider], vector(point.normal));
            let contact = self.contact_between(world, colliders, position(point.position), normal)?;
            let impulse = (normal * point.force + vector(point.friction)) * step;
            found.push((colliders, Contact { depth: -point.gap, impulse, ..contact }));
        }
        for blow in blows {
            if found.iter().all(|(colliders, _)| *colliders != blow.colliders) {
                found.push((blow.colliders, self.contact_between(world, blow.colliders, blow.position, blow.normal)?));
            }
            let mut struck: Vec<_> =
                found.iter_mut().filter(|found| found.0 == blow.colliders).map(|found| &mut found.1).collect();
            let share = blow.impulse / struck.len() as f32;
            for contact in &mut struck {
                contact.impulse += contact.normal * (share - contact.impulse.dot(contact.normal));
                if object.body.mode.is_rigid() {
                    let (before, lever) =
                        (object.body.last_motion, contact.position - position(world.centre_of_mass(body)?));
                    contact.own_velocity = vector(before.linear) + vector(before.angular).cross(lever);
                }
                if self.objects.get(contact.other)?.body.mode.is_rigid() {
                    let closing = (contact.other_velocity - contact.own_velocity).dot(blow.normal);
                    contact.other_velocity += blow.normal * (blow.speed - closing);
                }
            }
        }
        let mut contacts: Vec<Contact> = found.into_iter().map(|(_, contact)| contact).collect();
        if contacts.len() > object.body.max_contacts {
            contacts = most_telling(contacts, object.body.max_contacts);
        }
        Ok(contacts)
    }

    fn contact_between(
        &self,
        world: &World,
        colliders: [Collider; 2],
        position: Vector3,
        normal: Vector3,
    ) -> Result<Contact> {
        let part = |collider| -> Result<_> {
            Ok(self.objects.tagged(world.collider_def(collider)?.user_data).ok_or("a collider has no object")?)
        };
        let ((own, own_part), (other, other_part)) = (part(colliders[0])?, part(colliders[1])?);
        Ok(Contact {
            position,
            normal,
            depth: 0.0,
            impulse: Vector3::ZERO,
            own_part: own_part as u32,
            own_velocity: self.velocity_at(own, position)?,
            other: other.rid,
            other_instance: other.instance,
            other_part: other_part as u32,
            other_velocity: self.velocity_at(other, position)?,
        })
    }
}

fn blows_by_body(events: &[Event]) -> BTreeMap<dolmen::Body, Vec<Blow>> {
    let mut blows = BTreeMap::<_, Vec<_>>::new();
    for &Event { body_a, body_b, collider_a, collider_b, position: at, normal, speed, impulse, .. } in
        events.iter().filter(|event| event.kind == EVENT_HIT)
    {
        for (body, colliders, normal) in
            [(body_a, [collider_a, collider_b], -normal), (body_b, [collider_b, collider_a], normal)]
        {
            let blow = Blow { colliders, position: position(at), normal: vector(normal), speed, impulse };
            blows.entry(body).or_default().push(blow);
        }
    }
    blows
}

/// The deepest, but first one for each other body, so that the four corners on the floor do not hide a new body.
fn most_telling(mut contacts: Vec<Contact>, count: usize) -> Vec<Contact> {
    contacts.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    let is_repeat = |index: usize| contacts[..index].iter().any(|earlier| earlier.other == contacts[index].other);
    let mut order: Vec<usize> = (0..contacts.len()).collect();
    order.sort_by_cached_key(|&index| is_repeat(index));
    order.into_iter().take(count).map(|index| contacts[index]).collect()
}
