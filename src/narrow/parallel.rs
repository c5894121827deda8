//! How threads share the contact cache: each block has some pairs, with their manifolds and what those link to.

use super::context::WorkerContext;
use super::manifolds::Cache;
use super::triage::HANDFUL;
use crate::jobs::{Disjoint, Shared, ThreadPool};
use crate::state::State;
use std::mem::take;
use std::ops::Range;

/// Calls `work(context, cache, slots)` on ranges that cover these slots of the active list. It may use only the pairs
/// in its own slots.
#[inline]
pub(super) fn for_active_pairs(
    state: &mut State,
    pool: &ThreadPool,
    contexts: &mut [WorkerContext],
    slots: Range<usize>,
    work: impl Fn(&mut WorkerContext, &mut Cache, Range<usize>) + Sync,
) {
    state.pairs.items_mut().announce(state.active_pairs[slots.clone()].iter().copied());
    let grain = pool.grain_within(slots.len(), HANDFUL / 8, 4 * HANDFUL);
    with_cache(state, |cache| {
        // SAFETY: no pair is on the list twice, and no manifold or contact has two pairs. `World::validate` checks
        // both.
        let cache = unsafe { Disjoint::new(cache) };
        pool.for_chunks_with(contexts, (slots, cache), grain, |context, _, _, (slots, mut cache)| {
            work(context, &mut cache, slots);
        });
    });
}

/// Has each context write the manifolds of the pairs that it has settled at seams.
pub(super) fn commit_settled(state: &mut State, pool: &ThreadPool, contexts: &mut [WorkerContext]) {
    with_cache(state, |cache| {
        // SAFETY: a pair waits at one seam at most, and one context settles that.
        let cache = unsafe { Disjoint::new(cache) };
        pool.for_chunks((contexts, cache), 1, |_, (contexts, mut cache)| {
            contexts.iter_mut().for_each(|context| context.commit_settled(&mut cache));
        });
    });
}

/// Takes the contact cache out of the state for a while, so that threads can write it while they read the rest.
/// Snapshots learn of the manifolds written when the solver announces the same ones.
#[inline]
fn with_cache(state: &mut State, work: impl FnOnce(&mut Cache)) {
    let (mut pairs, mut manifolds) = (take(state.pairs.items_mut()), take(state.manifolds.items_mut()));
    let (mut contacts, mut surface_effects) = (take(&mut state.contacts), take(&mut state.surface_effects));
    work(&mut Cache {
        pairs: pairs.share(),
        manifolds: manifolds.share(),
        contacts: Shared::new(&mut contacts),
        surface_effects: surface_effects.share(),
        key: state.cache_key,
        state,
    });
    (*state.pairs.items_mut(), *state.manifolds.items_mut()) = (pairs, manifolds);
    (state.contacts, state.surface_effects) = (contacts, surface_effects);
}
