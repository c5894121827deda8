//! Keeps the assemblies up to date. The parts of one have no pairs with each other.

use crate::api::SOLVER_AUTO;
use crate::broad::BroadPhase;
use crate::graph::{Assemblies, crowds, pairs};
use crate::state::State;

/// Scratch memory.
#[derive(Default)]
pub(super) struct Welder {
    /// The colliders that have left an assembly, and may lack pairs.
    freed: Vec<u32>,
}

impl Welder {
    /// It comes before the search for new pairs. A body that wakes later keeps its old label for one step.
    pub fn update(&mut self, state: &mut State, assemblies: &mut Assemblies, solver: u32) {
        if assemblies.is_stale(state) {
            if solver == SOLVER_AUTO {
                assemblies.find(state, &[])
            } else {
                assemblies.clear()
            }
            for &joint in &assemblies.idle_joints {
                (state.joints[joint].cached, state.joints[joint].reaction) = Default::default();
            }
            (state.welds_changed, state.graph_changed) = (false, true);
        }
        if state.graph_changed {
            self.label(state, assemblies);
        }
    }

    fn label(&mut self, state: &mut State, assemblies: &Assemblies) {
        let mut slot = 0;
        while let Some(&motion) = state.awake.get(slot) {
            slot += 1;
            let (old, label) = (state.motions[motion].assembly, assemblies.root_of(motion).unwrap_or(0));
            if old == label {
                continue;
            }
            state.motions[motion].assembly = label;
            state.for_each_collider(state.motions[motion].body, |state, collider| {
                self.freed.extend((old != 0).then_some(collider));
                state.for_each_pair(collider, |state, edge| {
                    if state.pairing(state.pairs[edge.item()].colliders).is_none() {
                        pairs::destroy(state, edge.item());
                    }
                });
            });
        }
    }

    /// It comes after that search, which passes over boxes that overlapped before. `found` is scratch memory.
    pub fn pair_freed(&mut self, state: &mut State, broad: &BroadPhase, found: &mut Vec<[u32; 2]>) {
        for collider in self.freed.drain(..) {
            if state.colliders[collider].is_present {
                crowds::add_missing_pairs(state, broad, collider, found);
            }
        }
    }
}
