//! Moves the constraints of an assembly's passengers to its root.

use super::colours::{AGAINST_FIXED, OVERFLOW};
use super::{Assemblies, Constraint};
use crate::memory::refill;
use crate::state::State;

/// Drops those inside an assembly. `taken` is scratch memory.
pub(super) fn fuse(constraints: &mut Vec<Constraint>, assemblies: &Assemblies, state: &State, taken: &mut Vec<u32>) {
    refill(taken, state.awake.len(), 0);
    constraints.retain_mut(|constraint| {
        let motions = constraint.slots.map(|slot| state.awake.get(slot as usize).copied());
        let roots = motions.map(|motion| Some(state.awake_slot[assemblies.root_of(motion?)? as usize]));
        if roots[0] == roots[1] {
            return roots[0].is_none();
        }
        // Its colour is still its own on a body outside the assembly, but another part may have brought it to the root.
        let is_fixed = |motion: &Option<u32>| motion.is_none_or(|motion| !state.motions[motion].is_dynamic);
        let allowed = if motions.iter().any(is_fixed) { AGAINST_FIXED } else { 1 << constraint.colour };
        let free = roots.iter().flatten().fold(allowed, |free, &root| free & !taken[root as usize]);
        constraint.colour = if free == 0 { OVERFLOW } else { free.trailing_zeros() as u8 };
        for (slot, root) in constraint.slots.iter_mut().zip(roots) {
            if let Some(root) = root {
                (*slot, taken[root as usize]) = (root, taken[root as usize] | 1 << constraint.colour);
            }
        }
        true
    });
}
