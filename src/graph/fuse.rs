//! Moves the constraints of an assembly's passengers to its root.

use super::colours::{AGAINST_FIXED, OVERFLOW};
use super::{Assemblies, Constraint};
use crate::memory::refill;
use crate::state::State;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Fuser {
    /// By awake slot: the colours that a root has.
    taken: Vec<u32>,
    /// The constraints that move, each with the slots of its sides' roots.
    moving: Vec<(Constraint, [Option<u32>; 2])>,
}

impl Fuser {
    /// Drops those inside an assembly.
    pub fn fuse(&mut self, constraints: &mut Vec<Constraint>, assemblies: &Assemblies, state: &State) {
        let motion_at = |slot: u32| state.awake.get(slot as usize).copied();
        constraints.retain(|constraint| {
            let roots =
                constraint.slots.map(|slot| Some(state.awake_slot[assemblies.root_of(motion_at(slot)?)? as usize]));
            self.moving.extend((roots[0] != roots[1]).then_some((*constraint, roots)));
            roots == [None; 2]
        });
        self.moving.sort_unstable_by_key(|(constraint, _)| constraint.rank);
        refill(&mut self.taken, state.awake.len(), 0);
        for (mut constraint, roots) in self.moving.drain(..) {
            // Its colour is still its own on a body outside the assembly, but another part may have brought it to the root.
            let is_fixed = |&slot: &u32| motion_at(slot).is_none_or(|motion| !state.motions[motion].is_dynamic);
            let allowed = if constraint.slots.iter().any(is_fixed) { AGAINST_FIXED } else { 1 << constraint.colour };
            let free = roots.iter().flatten().fold(allowed, |free, &root| free & !self.taken[root as usize]);
            constraint.colour = if free == 0 { OVERFLOW } else { free.trailing_zeros() as u8 };
            for (slot, root) in constraint.slots.iter_mut().zip(roots) {
                if let Some(root) = root {
                    *slot = root;
                    self.taken[root as usize] |= 1 << constraint.colour;
                }
            }
            constraints.push(constraint);
        }
    }
}
