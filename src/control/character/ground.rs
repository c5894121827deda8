//! What a character stands on.

use super::surroundings::{Contact, Surroundings};
use crate::api::{CharacterState, FOOTING_AIR, FOOTING_GROUND, FOOTING_STEEP, NO_MATERIAL};
use crate::collide;
use crate::control::foothold;
use crate::math::{Point, Real, Vec3};
use crate::query::{Planes, WALL};
use crate::state::{Character, State};

/// A step may be this much above the limit, in metres, so that one of just that height is climbed.
pub(super) const STEP_ALLOWANCE: f64 = 2e-3;
/// How far past an edge its tread is looked for, in radii. The later tries find the top of a rounded kerb.
const TREAD_INSETS: [f64; 3] = [0.02, 0.15, 0.4];

#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub contact: Contact,
    /// Of the surface that is walked on, which at an edge is not the contact's.
    pub normal: Point,
    /// The height of the highest foothold above the feet.
    pub level: f64,
    pub is_walkable: bool,
}

impl Surroundings<'_> {
    /// It leaves the contacts at that place in the workspace.
    pub fn ground_at(&mut self, place: Point) -> Option<Ground> {
        self.touch(place);
        let (up, feet) = (self.capsule.up, place - self.capsule.up * self.capsule.radius);
        let (mut best, mut level) = (None::<Ground>, 0.0);
        for &contact in self.workspace.contacts.iter().filter(|contact| contact.nearest.normal.dot(up) > WALL) {
            let upright = contact.nearest.normal.dot(up);
            let tread = match upright >= self.least_upright {
                true => Some((contact.nearest.normal, (contact.nearest.point - feet).dot(up))),
                false => self.tread_behind(&contact, feet),
            };
            level = tread.map_or(level, |(_, height)| height.at_least(level));
            if best
                .is_none_or(|best| (tread.is_some(), upright) > (best.is_walkable, best.contact.nearest.normal.dot(up)))
            {
                let normal = tread.map_or(contact.nearest.normal, |(normal, _)| normal);
                best = Some(Ground { contact, normal, level, is_walkable: tread.is_some() });
            }
        }
        let best = Ground { level, ..best? };
        Some(if best.is_walkable { best } else { self.wedged(best).unwrap_or(best) })
    }

    /// The normal and the height of a walkable surface that starts at a steep contact, if that is no higher than a
    /// step.
    fn tread_behind(&self, contact: &Contact, feet: Point) -> Option<(Point, f64)> {
        let (up, radius) = (self.capsule.up, self.capsule.radius);
        let top = f64::from(self.character.def.step_height) + STEP_ALLOWANCE;
        let headroom = top - (contact.nearest.point - feet).dot(up);
        if headroom <= 0.0 {
            return None;
        }
        let (pose, shape) =
            (self.state.collider_pose(contact.collider), self.state.colliders[contact.collider].shape());
        let inward = -contact.nearest.normal.across(up).normalized();
        TREAD_INSETS.iter().find_map(|inset| {
            let origin = self.origin + contact.nearest.point + inward * (inset * radius) + up * headroom;
            // A tread may fall away a little, but a floor that runs on under a steep slope is not one.
            let length = headroom + TREAD_INSETS[0] * radius;
            let hit =
                collide::cast_ray(shape, pose.to_local(origin), pose.rotation.unrotate(-up.to_f32()), length as f32)?;
            let normal = pose.rotation.rotate(hit.normal).to_f64();
            (normal.dot(up) >= self.least_upright).then_some((normal, top - f64::from(hit.distance)))
        })
    }

    /// Steep surfaces that hold the capsule between them are ground, or it could never leave.
    fn wedged(&self, steep: Ground) -> Option<Ground> {
        let (up, mut planes) = (self.capsule.up, Planes::default());
        self.workspace.contacts.iter().for_each(|contact| planes.add(contact.nearest.normal));
        let normal = (planes.clip(-up) + up).normalized();
        (normal.dot(up) >= self.least_upright).then_some(Ground { normal, is_walkable: true, ..steep })
    }
}

impl Ground {
    /// `origin` is that of the surroundings that it was found in.
    pub fn velocity(&self, state: &State, origin: Point) -> Vec3 {
        let (body, point) = (state.colliders[self.contact.collider].body, origin + self.contact.nearest.point);
        foothold::velocity_at(state, body, point) + self.contact.belt.across(self.normal.to_f32())
    }
}

impl Character {
    pub(super) fn set_ground(&mut self, state: &State, origin: Point, ground: Option<Ground>) {
        self.is_stale = false;
        let Some(ground) = ground else {
            return self.leave_ground();
        };
        let Contact { nearest, collider, material, belt, .. } = ground.contact;
        let body = state.colliders[collider].body;
        self.report = CharacterState {
            ground_body: state.bodies.handle(body),
            ground_collider: state.colliders.handle(collider),
            ground_position: origin + nearest.point,
            ground_normal: ground.normal.to_f32(),
            ground_velocity: ground.velocity(state, origin),
            ground_material: material.into(),
            footing: if ground.is_walkable { FOOTING_GROUND } else { FOOTING_STEEP },
            ..self.report
        };
        (self.ground_pose, self.contact_normal) = (state.bodies[body].pose, nearest.normal.to_f32());
        (self.belt, self.level) = (belt.across(self.report.ground_normal), ground.level as f32);
    }

    pub(crate) fn leave_ground(&mut self) {
        let CharacterState { ground_velocity, is_crouching, is_hindered, .. } = self.report;
        self.report = CharacterState {
            ground_velocity,
            is_crouching,
            is_hindered,
            ground_material: NO_MATERIAL.into(),
            footing: FOOTING_AIR,
            ..CharacterState::default()
        };
    }

    /// The normal of the ground just past its foothold. On an edge, that is gentler than the one it touches with.
    pub(super) fn slope_ahead(&self, state: &State) -> Vec3 {
        let (up, normal, inset) = (self.up(), self.report.ground_normal, TREAD_INSETS[0] as f32 * self.def.radius);
        let beyond = state.colliders.get(self.report.ground_collider).and_then(|ground| {
            let origin = self.report.ground_position + ((up * 2.0 - normal.across(up).normalized()) * inset).to_f64();
            let pose = state.collider_pose(ground);
            let hit = collide::cast_ray(
                state.colliders[ground].shape(),
                pose.to_local(origin),
                pose.rotation.unrotate(-up),
                4.0 * inset,
            )?;
            Some(pose.rotation.rotate(hit.normal))
        });
        beyond.filter(|beyond| beyond.dot(up) > normal.dot(up)).unwrap_or(normal)
    }

    /// The body that it stands on.
    pub(super) fn standing_on(&self, state: &State) -> Option<u32> {
        state.bodies.get(self.report.ground_body).filter(|_| self.report.footing == FOOTING_GROUND)
    }

    /// How far the ground has moved the capsule since it was found.
    pub(super) fn carried(&self, state: &State, ground: u32) -> Point {
        let pose = &state.bodies[ground].pose;
        if *pose == self.ground_pose {
            return Point::zero();
        }
        // The centre of the lower ball keeps its distance from ground that tilts.
        let anchor = self.ground_pose.to_local(self.pose.position + (self.up() * self.def.radius).to_f64());
        pose.to_world(anchor) - self.ground_pose.to_world(anchor)
    }
}
