//! What exact replay needs beyond the logical state. Only the simulation version that wrote it reads it, so no name
//! here is part of the format.

use super::slots::Live;
use super::*;
use crate::error::Result;
use crate::persist::{damaged, stored};

stored! {
    pub(crate) struct PrivateState {
        /// The fields that lead each list in `digest.rs`.
        pub(super) records: State,
        /// By collider and by pair, in the order in which they are visited.
        pub(super) pairs_of: Vec<Vec<u32>>,
        pub(super) manifolds_of: Vec<Vec<u32>>,
        /// The manifolds of the active pairs, in the order in which they are planned.
        pub(super) solved: Vec<u32>,
        /// Those of the manifolds that have one, in order.
        pub(super) surface_effects: Vec<Pack>,
        /// The pairs whose begin has been reported, and whose end has not.
        pub(super) begun: Vec<u32>,
        /// The pairs with an infinite recycle distance, which bytes cannot hold.
        pub(super) stale: Vec<u32>,
        pub(super) muted: Vec<u32>,
    }
}

impl PrivateState {
    pub fn of(state: State) -> Self {
        let pairs_of = |collider| state.pairs.edges(state.colliders[collider].first_pair).map(Edge::item).collect();
        let pairs_that = |holds: &dyn Fn(u32) -> bool| (0..state.pairs.len() as u32).filter(|&it| holds(it)).collect();
        let rolling = (0..)
            .zip(state.surface_effects.iter())
            .filter(|&(manifold, _)| state.manifolds[manifold].has_surface_effect);
        PrivateState {
            pairs_of: (0..state.colliders.len() as u32).map(pairs_of).collect(),
            manifolds_of: (0..state.pairs.len() as u32).map(|pair| state.manifolds_of(pair).collect()).collect(),
            solved: state.contacts.iter().map(|contact| contact.manifold).collect(),
            surface_effects: rolling.map(|(_, surface_effect)| *surface_effect).collect(),
            begun: pairs_that(&|pair| state.events.note(pair) & HAS_BEGUN != 0),
            stale: state
                .pairs
                .live()
                .into_iter()
                .filter(|&pair| state.pairs[pair].recycle_distance == Pair::STALE)
                .collect(),
            muted: pairs_that(&|pair| state.pairs[pair].recycle_distance == Pair::MUTED),
            records: state,
        }
    }

    /// Makes the whole state. Every index in it is in range; whether the parts agree is for the validator to say.
    pub fn relink(self, logical: LogicalState) -> Result<State> {
        let PrivateState { records: mut state, pairs_of, manifolds_of, solved, surface_effects, begun, stale, muted } =
            self;
        logical.fill(&mut state)?;
        let colliders = Live::of_pool(&mut state.colliders)?;
        let (pairs, manifolds) = (Live::of("pair", &mut state.pairs)?, Live::of("manifold", &mut state.manifolds)?);

        state.relink_pairs(&pairs, &colliders)?;
        for (collider, pair) in colliders.lists(pairs_of.iter(), &pairs)? {
            let side = usize::from(state.pairs[pair].colliders[1] == collider);
            state.pairs.link(&mut state.colliders[collider].first_pair, Edge::new(pair, side));
        }
        for pair in begun {
            state.events.set_note(pairs.find(pair)?, state.events.note(pair) | HAS_BEGUN);
        }
        for (list, recycle_distance) in [(stale, Pair::STALE), (muted, Pair::MUTED)] {
            for pair in list {
                state.pairs[pairs.find(pair)?].recycle_distance = recycle_distance;
            }
        }

        let members = pairs.lists(manifolds_of.iter(), &manifolds)?;
        manifolds.expect_all(members.iter().map(|&(_, manifold)| manifold))?;
        for (pair, manifold) in members {
            state.manifolds[manifold].next = std::mem::replace(&mut state.pairs[pair].first_manifold, manifold);
        }
        let rolling: Vec<u32> =
            manifolds.indices().filter(|&manifold| state.manifolds[manifold].has_surface_effect).collect();
        if rolling.len() != surface_effects.len() {
            return Err(damaged(format_args!(
                "there are {} treads; expected {}",
                surface_effects.len(),
                rolling.len()
            )));
        }
        rolling
            .into_iter()
            .zip(surface_effects)
            .for_each(|(manifold, surface_effect)| state.set_surface_effect(manifold, surface_effect));
        state.relist_contacts(&solved, &pairs, &manifolds)?;
        Ok(state)
    }
}

impl State {
    fn relink_pairs(&mut self, pairs: &Live, colliders: &Live) -> Result<()> {
        for pair in pairs.indices() {
            let [first, second] = self.pairs[pair].colliders;
            let Some((sides, note)) = self.pairing([colliders.find(first)?, colliders.find(second)?]) else {
                return Err(damaged(format_args!("the colliders of pair {pair} could never meet")));
            };
            self.events.set_note(pair, note);
            self.pairs[pair].motions = sides.map(|collider| self.bodies[self.colliders[collider].body].active_motion());
            let fixed_pairs = &mut self.colliders[second].fixed_pairs;
            *fixed_pairs = fixed_pairs.wrapping_add((!self.motions[self.pairs[pair].motions[0]].is_dynamic).into());
        }
        Ok(())
    }

    fn relist_contacts(&mut self, contacts: &[u32], pairs: &Live, manifolds: &Live) -> Result<()> {
        let mut motions_of = vec![[STILL; 2]; self.manifolds.len()];
        for (slot, &pair) in (0..).zip(&self.active_pairs) {
            // A pair that is listed again and again must not cost all its manifolds each time.
            if std::mem::replace(&mut self.pairs[pairs.find(pair)?].active_slot, slot) == NONE {
                self.manifolds_of(pair).for_each(|manifold| motions_of[manifold as usize] = self.pairs[pair].motions);
            }
        }
        for (slot, &manifold) in (0..).zip(contacts) {
            let record = &mut self.manifolds[manifolds.find(manifold)?];
            record.contact_slot = slot;
            self.contacts.push(record.contact(manifold, motions_of[manifold as usize]));
        }
        Ok(())
    }
}
