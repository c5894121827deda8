//! What an edit finds around a collider without its pairs.

use super::World;
use crate::graph::sleep;
use crate::state::IS_SENSOR;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Near(Vec<u32>);

impl Near {
    /// The colliders that a search of the broad phase visits, in order of id, so that the shape of a tree never shows.
    pub fn found_by(&mut self, search: impl FnOnce(&mut dyn FnMut(u32) -> bool)) -> &[u32] {
        self.0.clear();
        search(&mut |collider| {
            self.0.push(collider);
            true
        });
        self.0.sort_unstable();
        &self.0
    }
}

impl World {
    /// For a collider that is about to go or move. A body that was put to sleep since the last step has no contacts yet
    /// to say what it rests on, so this wakes each such that is near.
    pub(super) fn wake_unpaired_near(&mut self, collider: u32) {
        if !self.swept_bounds.has_edits() || !self.state.colliders[collider].is_present {
            return;
        }
        let (bounds, mask) = (self.broad.padded_bounds(collider), self.broad.mask(collider));
        for &other in self.scratch.near.found_by(|visit| self.broad.moving_overlaps(&bounds, mask, visit)) {
            let motion = self.state.bodies[self.state.colliders[other].body].active_motion();
            let is_solid = self.state.pairing([collider, other]).is_some_and(|(_, note)| note & IS_SENSOR == 0);
            if is_solid && self.state.motions[motion].is_edited && !self.state.is_awake(motion) {
                sleep::disturb(&mut self.state, motion);
            }
        }
    }
}
