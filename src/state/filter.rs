//! Which colliders may meet.

use super::{ColliderSettings, IS_SENSOR, Kind, REPORTS_CONTACT, REPORTS_HITS, State};
use crate::api::*;
use crate::math::both;
use std::collections::BTreeMap;

/// Pairs of colliders that pass through each other. Each is listed both ways round.
#[derive(Clone, Default)]
pub(crate) struct Ignored {
    pub(super) pairs: BTreeMap<[u32; 2], ()>,
}

impl Ignored {
    #[inline]
    pub fn contains(&self, colliders: [u32; 2]) -> bool {
        self.pairs.contains_key(&colliders)
    }

    pub fn set(&mut self, [a, b]: [u32; 2], is_ignored: bool) {
        for entry in [[a, b], [b, a]] {
            let _ = if is_ignored { self.pairs.insert(entry, ()) } else { self.pairs.remove(&entry) };
        }
    }

    pub fn is_valid(&self) -> bool {
        self.pairs.keys().all(|&[a, b]| a != b && self.contains([b, a]))
    }

    /// For a collider that is being removed.
    #[inline]
    pub fn forget(&mut self, collider: u32) {
        while let Some((&entry, ())) = self.pairs.range([collider, 0]..=[collider, u32::MAX]).next() {
            self.set(entry, false);
        }
    }
}

/// Whether one collider is a sensor that reports another, which is on a body of this kind.
#[inline]
fn senses(own: &ColliderSettings, other: &ColliderSettings, kind: Kind) -> bool {
    let needed = match (other.flags & COLLIDER_SENSOR != 0, kind) {
        (true, _) => COLLIDER_SENSOR | COLLIDER_SENSES_SENSORS,
        (false, Kind::Static) => COLLIDER_SENSOR | COLLIDER_SENSES_STATIC,
        _ => COLLIDER_SENSOR,
    };
    own.flags & needed == needed
}

impl State {
    /// The order and the note of a pair of these colliders, or nothing if their defs and their bodies' kinds keep
    /// them from ever meeting. A sensor comes first, and otherwise a dynamic body comes second.
    #[inline]
    pub fn pairing(&self, [a, b]: [u32; 2]) -> Option<([u32; 2], u8)> {
        let records = [&self.colliders[a], &self.colliders[b]];
        let [first, second] = both(records, |record| &record.settings);
        let (flags, kinds) = (first.flags | second.flags, both(records, |record| self.bodies[record.body].kind));
        let is_filtered = first.category & second.mask == 0
            || first.mask & second.category == 0
            || first.group != 0 && first.group == second.group
            || flags & COLLIDER_QUERY_ONLY != 0;
        if is_filtered || records[0].body == records[1].body {
            return None;
        }
        if flags & COLLIDER_SENSOR != 0 {
            let order = if senses(first, second, kinds[1]) { [a, b] } else { [b, a] };
            return (order[0] == a || senses(second, first, kinds[0])).then_some((order, IS_SENSOR));
        }
        let bit = |flag: u32, bit: u8| if flags & flag != 0 { bit } else { 0 };
        let note = bit(COLLIDER_CONTACT_EVENTS, REPORTS_CONTACT) | bit(COLLIDER_HIT_EVENTS, REPORTS_HITS);
        match kinds {
            [Kind::Dynamic, Kind::Dynamic] if self.are_one(both(records, |record| record.body)) => None,
            [_, Kind::Dynamic] => Some(([a, b], note)),
            [Kind::Dynamic, _] => Some(([b, a], note)),
            [Kind::Static, Kind::Static] => None,
            // Like a sensor's pair, it is only looked at.
            _ => (flags & COLLIDER_KINEMATIC_EVENTS != 0).then_some(([a, b], IS_SENSOR | REPORTS_CONTACT)),
        }
    }

    /// Whether the second collider of a sensor's pair is a sensor that reports the first too.
    pub fn is_mutual(&self, [a, b]: [u32; 2]) -> bool {
        let (first, second) = (&self.colliders[a], &self.colliders[b]);
        senses(&second.settings, &first.settings, self.bodies[first.body].kind)
    }

    /// Whether two bodies that can move are the same one, or parts of one assembly.
    #[inline]
    pub fn are_one(&self, bodies: [u32; 2]) -> bool {
        let [a, b] = both(bodies, |body| self.motions[self.bodies[body].motion].assembly);
        bodies[0] == bodies[1] || a == b && a != super::STILL
    }

    /// For after an edit that changes how a body fits into an assembly.
    pub fn note_welds_of(&mut self, body: u32) {
        let is_welded = self.joints_of(body).any(|edge| self.joints[edge.item()].is_weld());
        self.welds_changed |= is_welded;
    }

    /// Whether the caller or a joint has two colliders pass through each other. The second is dynamic, so its list of
    /// joints is seldom long.
    #[inline]
    pub fn is_muted(&self, colliders: [u32; 2]) -> bool {
        let bodies = both(colliders, |collider| self.colliders[collider].body);
        self.ignored.contains(colliders)
            || self.joints_of(bodies[1]).any(|edge| {
                let joint = &self.joints[edge.item()];
                joint.bodies[edge.other_side()] == bodies[0] && joint.is_enabled && !joint.collide_connected
            })
    }

    /// The pair of two colliders, if they are near. It walks the pairs of both in step, so one with many costs nothing.
    pub fn pair_of(&self, colliders: [u32; 2]) -> Option<u32> {
        let [first, second] = colliders.map(|collider| self.pairs.edges(self.colliders[collider].first_pair));
        let is_it = |pair: &u32| colliders.iter().all(|collider| self.pairs[*pair].colliders.contains(collider));
        first.zip(second).flat_map(|(a, b)| [a.item(), b.item()]).find(is_it)
    }
}
