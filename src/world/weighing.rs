//! Keeps a body's mass in step with its colliders.

use super::World;
use crate::geometry::MassProperties;
use crate::math::Frame;
use crate::state::{Inertia, Kind, STILL, Trial};

/// A body with no more colliders than this is always weighed afresh, so that its mass does not depend on its past.
const FEW_COLLIDERS: usize = 32;

/// What a collider adds to its body's mass, and where.
pub(super) type Part = (MassProperties, Frame);

impl World {
    /// Works out a body's mass afresh. The centre of mass keeps its velocity, wherever it now is.
    pub(super) fn weigh(&mut self, body: u32) {
        if self.state.bodies[body].active_motion() != STILL {
            self.change_inertia(body, self.inertia_of(body));
        }
    }

    pub(super) fn part_of(&self, collider: u32) -> Part {
        let record = &self.state.colliders[collider];
        (record.mass(self.state.bodies[record.body].kind == Kind::Kinematic), *record.frame())
    }

    /// For a body that has lost a collider, gained one, or both. Changing the sum keeps a body of many colliders from
    /// costing their number squared.
    pub(super) fn exchange_part(&mut self, body: u32, lost: Option<Part>, gained: Option<u32>) {
        let motion = self.state.bodies[body].active_motion();
        if motion == STILL {
            return;
        }
        let old = self.state.motions[motion].inertia;
        if self.state.given_mass(motion).is_some() {
            return self.change_inertia(body, old);
        }
        let sum =
            gained.map(|collider| self.part_of(collider)).map_or(old, |(mass, frame)| old.with_part(&mass, &frame));
        let rest = match lost {
            None => Some(sum),
            Some(_) if self.state.colliders_of(body).nth(FEW_COLLIDERS).is_none() => None,
            Some((mass, frame)) => sum.without_part(&mass, &frame).filter(|rest| !rest.has_halved_since(&old)),
        };
        let new = rest.unwrap_or_else(|| self.inertia_of_colliders(body));
        // No force acts on what is left, so each point of it keeps its velocity.
        if gained.is_none() && new.mass > 0.0 {
            let (rotation, velocity) =
                (self.state.bodies[body].pose.rotation, &mut self.state.motions[motion].velocity);
            velocity.linear += velocity.angular.cross(rotation.rotate(new.centre - old.centre));
        }
        self.change_inertia(body, new);
    }

    pub(super) fn inertia_of(&self, body: u32) -> Inertia {
        let given = self.state.given_mass(self.state.bodies[body].motion);
        given.map_or_else(|| self.inertia_of_colliders(body), |mass| Inertia::given(&mass))
    }

    pub(super) fn change_inertia(&mut self, body: u32, inertia: Inertia) {
        let motion = self.state.bodies[body].motion;
        self.state.motions[motion].inertia = inertia;
        self.state.motions[motion].demand.ask_for(Trial::Mass);
        self.state.contacts_changed = true;
        self.swept_bounds.mark_reshaped(&mut self.state, motion);
        self.touch(body);
    }

    pub(super) fn inertia_of_colliders(&self, body: u32) -> Inertia {
        let parts = self.state.colliders_of(body).map(|collider| self.part_of(collider));
        parts.fold(Inertia::default(), |sum, (mass, frame)| sum.with_part(&mass, &frame))
    }
}
