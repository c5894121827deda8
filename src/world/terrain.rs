//! Edits of a collider's heightfield.

use super::World;
use crate::api::Collider;
use crate::control::vehicle;
use crate::error::Result;
use crate::geometry::{Heights, Shape, turned};
use crate::graph::{pairs, sleep};
use crate::math::Vec3;

impl World {
    /// Replaces a patch of one collider's heightfield, from column `first[0]` and row `first[1]` on, and wakes what
    /// rests there. Other users of the geometry and earlier snapshots keep theirs. The cost follows the patch's size.
    pub fn set_heights(&mut self, collider: Collider, first: [u32; 2], patch: &Heights) -> Result<()> {
        let collider = self.state.colliders.find("collider", collider)?;
        let record = &self.state.colliders[collider];
        let (before, def) = (record.geometry().clone(), record.def());
        let unscaled = record.unscaled().with_heights(first, patch)?;
        let after = unscaled.scaled(def.scale)?;
        self.state.colliders[collider].define(&unscaled, &after, &def);
        let (Shape::Heightfield(before), Shape::Heightfield(after)) = (before.shape(), after.shape()) else {
            return Ok(());
        };
        let record = &self.state.colliders[collider];
        if !record.is_present {
            return Ok(());
        }

        let (motion, pose) = (self.state.bodies[record.body].active_motion(), self.state.collider_pose(collider));
        let body = record.body;
        vehicle::lift_from(&mut self.state, body);
        let old_bounds = self.broad.padded_bounds(collider);
        self.broad.shift(collider, &self.swept_bounds.bounds_at_rest(&self.state, collider), Vec3::ZERO);
        if !self.broad.padded_bounds(collider).contains(&old_bounds) {
            // The box has shrunk, perhaps away from sleepers anywhere. Only an active pair is ever ended for that.
            self.state.for_each_pair(collider, |state, edge| {
                let [a, b] = state.pairs[edge.item()].colliders;
                if !self.broad.overlap(a, b) {
                    pairs::refresh(state, edge.item());
                }
            });
        }
        self.swept_bounds.mark_edited(&mut self.state, motion);
        let region = before.bounds_around(first, patch.counts).union(&after.bounds_around(first, patch.counts));
        // A pair that is apart may have been told that it can be left alone this far.
        let sight = crate::collide::furthest_sight(self.state.colliders[collider].shape());
        let region = turned(&region, &pose.rotation.to_matrix()).padded(sight);
        // The terrain's own list of pairs holds everything on it, so the search starts from the patch.
        let near =
            self.scratch.near.found_by(|visit| self.broad.overlaps(&region.placed_at(pose.position), u64::MAX, visit));
        for &other in near.iter().filter(|&&other| other != collider) {
            self.state.for_each_pair(other, |state, edge| {
                if state.pairs[edge.item()].colliders.contains(&collider) {
                    sleep::wake_touching(state, edge.item());
                    pairs::refresh(state, edge.item());
                }
            });
        }
        Ok(())
    }
}
