//! Sorts the spots into patches by their normals.

use super::spots::{Rank, Spot};
use crate::collide::floors::{GENTLE, same_patch};
use crate::collide::job::{BLOW, Job, Sheet};
use crate::collide::seams::MOST_PATCHES;
use crate::collide::{Collision, Contact, Transform};
use crate::math::Real;

/// Spots of a patch that are nearer than this, in metres, were found from two triangles and are one.
const SAME_SPOT: f32 = 2e-4;

impl Collision {
    /// The spots are those at a share of the step. Adds none if they need too many patches.
    #[inline]
    pub(super) fn add_ground_patches(&mut self, job: &Job, time: f32) -> Option<()> {
        let mut spots = std::mem::take(&mut self.ground.spots);
        let (margin, touching, same) = (job.margin as f32, job.touching as f32, same_patch(job));
        let flush = job.flush as f32;
        let is_near = |spot: &Spot| spot.gap - spot.closing.at_least(0.0) < margin;
        // A normal matters only under load. So a spot that the step will not close may take that of any patch like it.
        // A vertex that rests on one plane puts no load on another, however near that is.
        let clear = |spot: &Spot| if spot.rank == Rank::Spare { flush } else { touching };
        let is_idle = |spot: &Spot| spot.gap > clear(spot) + BLOW * spot.closing.at_least(0.0);
        // In `f32`, the cosine of so small an angle would be lost.
        let [same, like] = [same, GENTLE].map(|cosine| (2.0 - 2.0 * cosine) as f32);
        while self.patches.len() < MOST_PATCHES
            && let Some(&first) =
                spots.iter().filter(|spot| is_near(spot)).reduce(|a, b| if b.gap < a.gap { b } else { a })
        {
            self.contacts.clear();
            spots.retain(|spot| {
                let apart = (spot.normal - first.normal).length_squared();
                let joins = spot.materials == first.materials && apart <= if is_idle(spot) { like } else { same };
                // A patch keeps one spot for each vertex, so the plane ahead would be lost in it.
                let joins = joins && (spot.rank != Rank::Next || spot.is_parallel_to(&first));
                if joins {
                    self.reuse = if apart > same { spot.gap.at_most(self.reuse) } else { self.reuse };
                    add_once(&mut self.contacts, spot);
                }
                !joins
            });
            let Spot { normal, materials, rounding, .. } = first;
            let (normal, time, rounding) = (normal.to_f64(), time.into(), [0.0, rounding]);
            let sheet = Sheet { normal, time, rounding, materials, is_uneven: false, is_curved: false };
            self.add_patch(job, &sheet, &Transform::IDENTITY);
        }
        let is_whole = !spots.iter().any(|spot| is_near(spot) && !is_idle(spot));
        self.ground.spots = spots;
        if !is_whole {
            self.patches.clear();
        }
        is_whole.then_some(())
    }
}

/// Of two that are the same, the deeper stays.
#[inline]
fn add_once(contacts: &mut Vec<Contact>, spot: &Spot) {
    let new = Contact::new(spot.position.to_f64(), spot.gap.into(), spot.id);
    let is_same = |old: &&mut Contact| {
        (old.id == new.id) | ((old.position - new.position).length_squared() < f64::from(SAME_SPOT * SAME_SPOT))
    };
    match contacts.iter_mut().find(is_same) {
        Some(old) if new.gap < old.gap => *old = Contact { id: old.id, ..new },
        Some(_) => {}
        None => contacts.push(new),
    }
}
