//! The life of a pair and its manifolds: made, active, idle and destroyed.

use super::colours::Palette;
use super::sleep;
use crate::math::both;
use crate::simd::prefetch;
use crate::state::{Edge, Kind, Manifold, NONE, Pair, State};

/// Pairs come and go this many at a time, after their memory has been asked for. Only one thread can do it.
const HANDFUL: usize = 32;

pub(crate) fn create_all(state: &mut State, pairs: &[[u32; 2]]) {
    for handful in pairs.chunks(HANDFUL) {
        let records = || handful.as_flattened().iter().map(|&collider| &state.colliders[collider]);
        records().for_each(|record| prefetch(record));
        for record in records() {
            prefetch(&state.bodies[record.body].kind);
            state.pairs.prefetch(record.first_pair.item());
        }
        state.pairs.prefetch_vacancies(handful.len());
        handful.iter().for_each(|&colliders| create(state, colliders));
    }
}

pub(crate) fn destroy_all(state: &mut State, pairs: &[u32]) {
    for handful in pairs.chunks(HANDFUL) {
        handful.iter().for_each(|&pair| state.pairs.prefetch(pair));
        state.active_pairs.iter().rev().take(handful.len()).for_each(|&last| state.pairs.prefetch(last));
        for &pair in handful {
            for (side, collider) in state.pairs[pair].colliders.into_iter().enumerate() {
                prefetch(&state.colliders[collider].first_pair);
                state.pairs.prefetch(state.pairs.previous(Edge::new(pair, side)).item());
                state.pairs.prefetch(state.pairs.next(Edge::new(pair, side)).item());
            }
        }
        handful.iter().for_each(|&pair| destroy(state, pair));
    }
}

/// Makes a pair of two colliders whose boxes have come to overlap, unless they could never meet.
pub(crate) fn create(state: &mut State, colliders: [u32; 2]) {
    let Some((colliders, note)) = state.pairing(colliders) else { return };
    let motions = both(colliders, |collider| state.bodies[state.colliders[collider].body].active_motion());
    let pair = state.pairs.insert(Pair { colliders, motions, ..Pair::default() });
    state.events.set_note(pair, note);
    let is_first_fixed = state.bodies[state.colliders[colliders[0]].body].kind != Kind::Dynamic;
    for (side, collider) in colliders.into_iter().enumerate() {
        let (edge, record) = (Edge::new(pair, side), &mut state.colliders[collider]);
        let is_fixed = side == 1 && is_first_fixed;
        let ahead = if is_fixed { 0 } else { record.fixed_pairs.into() };
        record.fixed_pairs = record.fixed_pairs.wrapping_add(is_fixed.into());
        let previous = state.pairs.edges(record.first_pair).take(ahead).last().unwrap_or(Edge::END);
        state.pairs.link_after(&mut record.first_pair, previous, edge);
    }
    refresh(state, pair);
}

/// Wakes what the pair held up.
pub(crate) fn destroy(state: &mut State, pair: u32) {
    sleep::wake_touching(state, pair);
    state.set_touching(pair, false, |_| [NONE; 2]);
    state.events.set_note(pair, 0);
    deactivate(state, pair);
    let Pair { colliders, motions, first_manifold, .. } = state.pairs[pair];
    remove_manifolds(state, motions, first_manifold);
    let count = &mut state.colliders[colliders[1]].fixed_pairs;
    *count = count.wrapping_sub((!state.motions[motions[0]].is_dynamic).into());
    for (side, collider) in colliders.into_iter().enumerate() {
        state.pairs.unlink(&mut state.colliders[collider].first_pair, Edge::new(pair, side));
    }
    state.pairs.remove(pair);
}

/// Has the next step collide the pair again, even if both its bodies sleep.
pub(crate) fn refresh(state: &mut State, pair: u32) {
    let record = &mut state.pairs[pair];
    record.recycle_distance = Pair::STALE;
    if record.active_slot != NONE {
        return;
    }
    record.active_slot = state.active_pairs.len() as u32;
    state.active_pairs.push(pair);
    let (motions, mut manifold) = (record.motions, record.first_manifold);
    while manifold != NONE {
        list_contact(state, motions, manifold);
        manifold = state.manifolds[manifold].next;
    }
}

/// Moves the last active pair into this one's place.
pub(crate) fn deactivate(state: &mut State, pair: u32) {
    let slot = std::mem::replace(&mut state.pairs[pair].active_slot, NONE);
    if slot == NONE {
        return;
    }
    if state.events.note(pair) != 0 {
        state.events.idled.push(pair);
    }
    state.active_pairs.swap_remove(slot as usize);
    if let Some(&moved) = state.active_pairs.get(slot as usize) {
        state.pairs[moved].active_slot = slot;
    }
    let mut manifold = state.pairs[pair].first_manifold;
    while manifold != NONE {
        unlist_contact(state, manifold);
        manifold = state.manifolds[manifold].next;
    }
}

/// Adds a manifold for an active pair between these motion states. The caller links it into the pair.
pub(crate) fn add_manifold(state: &mut State, motions: [u32; 2], manifold: Manifold) -> u32 {
    let colour = Palette::Contacts.take(&mut state.motions, motions);
    let index = state.manifolds.insert(Manifold { colour, serial: state.manifolds_made, ..manifold });
    state.manifolds_made = state.manifolds_made.wrapping_add(1);
    list_contact(state, motions, index);
    index
}

/// Removes a manifold and all that follow it.
#[inline]
pub(crate) fn remove_manifolds(state: &mut State, motions: [u32; 2], mut manifold: u32) {
    while manifold != NONE {
        let Manifold { next, colour, .. } = state.manifolds[manifold];
        unlist_contact(state, manifold);
        Palette::Contacts.release(&mut state.motions, motions, colour);
        state.manifolds.remove(manifold);
        manifold = next;
    }
}

fn list_contact(state: &mut State, motions: [u32; 2], manifold: u32) {
    let record = &mut state.manifolds[manifold];
    record.contact_slot = state.contacts.len() as u32;
    state.contacts.push(record.contact(manifold, motions));
    state.contacts_changed = true;
}

fn unlist_contact(state: &mut State, manifold: u32) {
    let slot = std::mem::replace(&mut state.manifolds[manifold].contact_slot, NONE);
    if slot == NONE {
        return;
    }
    // The narrow phase may have written it, and the solver will not announce it now.
    state.surface_effects.announce([manifold]);
    state.contacts.swap_remove(slot as usize);
    if let Some(moved) = state.contacts.get(slot as usize) {
        state.manifolds[moved.manifold].contact_slot = slot;
    }
    state.contacts_changed = true;
}
