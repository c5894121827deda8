//! Finds the sets of awake bodies that contacts and joints tie together.

use super::colours::joint_movers;
use crate::state::{NONE, State};
use std::ops::Range;

/// Dynamic bodies that can push each other in this step, or one kinematic body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    /// In `Plan::movers`.
    pub movers: Range<usize>,
    /// How many manifolds and joints it has.
    pub constraints: u32,
    /// Whether a motor or a moving kinematic body acts on it, so that it must not sleep however slow it is.
    pub is_driven: bool,
    /// These come last, in clusters of their own, so that they move only after the joints on them have read their pose.
    pub is_kinematic: bool,
    /// Whether it takes the default solver's accurate path. It then has a cluster to itself.
    pub is_accurate: bool,
    /// Whether it clearly needed that path, but did not fit in the budget.
    pub is_refused: bool,
    /// For an accurate island: what one factorization costs, and how many this step may use.
    pub work: u64,
    pub allowance: u32,
}

/// A manifold or a joint that acts in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    /// Its index among the manifolds or the joints.
    pub item: u32,
    /// Each body's place among the awake ones, or `NONE` if it is not moving.
    pub slots: [u32; 2],
    pub island: u32,
    pub colour: u8,
    /// Less than `CLASSES`. Constraints of a class need about the same rows, so they share batches.
    pub class: u8,
}

pub(super) const CLASSES: usize = 3;

/// The constraint graph of the awake bodies.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    pub contacts: Vec<Constraint>,
    pub joints: Vec<Constraint>,
    /// By awake slot.
    pub island_of: Vec<u32>,
    pub is_dynamic: Vec<bool>,
    /// The slots of the bodies that are marked for the accurate path.
    accurate: Vec<u32>,
    /// The union-find forest. A parent's slot is never above its child's.
    parents: Vec<u32>,
}

impl Graph {
    /// Dynamic islands are numbered by their first awake body. A range starts at 0, and so gives only a size.
    pub(super) fn find_islands(&mut self, state: &State, islands: &mut Vec<Island>) {
        self.list_constraints(state);
        self.parents.clear();
        self.parents.extend(0..state.awake.len() as u32);
        for constraint in self.contacts.iter().chain(&self.joints) {
            if constraint.slots.iter().all(|&slot| self.is_dynamic.get(slot as usize) == Some(&true)) {
                let [a, b] = constraint.slots.map(|slot| root(&mut self.parents, slot));
                self.parents[a.max(b) as usize] = a.min(b);
            }
        }

        islands.clear();
        self.island_of.clear();
        for (slot, &parent) in self.parents.iter().enumerate() {
            if !self.is_dynamic[slot] {
                self.island_of.push(NONE);
                continue;
            } else if parent as usize == slot {
                self.island_of.push(islands.len() as u32);
                islands.push(Island::default());
            } else {
                self.island_of.push(self.island_of[parent as usize]);
            }
            islands[self.island_of[slot] as usize].movers.end += 1;
        }
        for island in self.island_of.iter_mut().filter(|island| **island == NONE) {
            *island = islands.len() as u32;
            islands.push(Island { movers: 0..1, is_kinematic: true, ..Island::default() });
        }

        for &slot in &self.accurate {
            islands[self.island_of[slot as usize] as usize].is_accurate = true;
        }
        for constraint in self.contacts.iter_mut().chain(&mut self.joints) {
            let kinds = constraint.slots.map(|slot| self.is_dynamic.get(slot as usize).copied());
            constraint.island = self.island_of[constraint.slots[usize::from(kinds[1] == Some(true))] as usize];
            let island = &mut islands[constraint.island as usize];
            island.constraints += 1;
            island.is_driven |= kinds.contains(&Some(false));
        }
        for constraint in &self.joints {
            islands[constraint.island as usize].is_driven |= state.joints[constraint.item].is_driven;
        }
    }

    fn list_constraints(&mut self, state: &State) {
        let slots = |movers: [u32; 2]| movers.map(|mover| state.awake_slot[mover as usize]);
        self.contacts.clear();
        self.contacts.extend(state.contacts.iter().map(|contact| Constraint {
            item: contact.manifold,
            slots: slots(contact.movers),
            island: NONE,
            colour: contact.colour,
            class: contact.count.min(CLASSES as u8) - 1,
        }));

        self.is_dynamic.clear();
        self.accurate.clear();
        self.joints.clear();
        for mover in state.awake.iter().map(|&mover| &state.movers[mover]) {
            if mover.choice.is_accurate {
                self.accurate.push(self.is_dynamic.len() as u32);
            }
            self.is_dynamic.push(mover.is_dynamic);
            if !mover.is_dynamic {
                continue;
            }
            for edge in state.joints_of(mover.body) {
                let joint = &state.joints[edge.item()];
                let other = &state.bodies[joint.bodies[edge.other_side()]];
                // A joint between two dynamic bodies is listed from its first.
                if joint.is_enabled
                    && other.is_enabled
                    && (edge.side() == 0 || !state.movers[other.moving_part()].is_dynamic)
                {
                    let slots = slots(joint_movers(state, edge.item()));
                    let class = u8::from(!joint.is_plain_ball()) + u8::from(!joint.holds_origins());
                    self.joints.push(Constraint {
                        item: edge.item(),
                        slots,
                        island: NONE,
                        colour: joint.colour,
                        class,
                    });
                }
            }
        }
    }
}

/// Halves the path as it goes.
#[inline]
fn root(parents: &mut [u32], mut slot: u32) -> u32 {
    while parents[slot as usize] != slot {
        let grandparent = parents[parents[slot as usize] as usize];
        parents[slot as usize] = grandparent;
        slot = grandparent;
    }
    slot
}
