//! Bounds the pairs among colliders that are all in one place, whose number would be the square of theirs.
//!
//! A collider with more than `MAX_CROWD` others upon it waits. The broad phase searches no pairs for it, and it is
//! paired here with all but the solid colliders of dynamic bodies. It keeps the pairs that it has. A few at a time are
//! let back in, and push each other out of the way of the next.
//!
//! Every choice follows from a count of boxes, so the shape of a tree never shows.

use super::pairs;
use crate::api::{COLLIDER_QUERY_ONLY, COLLIDER_SENSOR, MAX_CROWD};
use crate::broad::BroadPhase;
use crate::state::{Kind, State};

/// One in this many of the boxes that change is checked for a crowd, and the others only if it is in one.
const SAMPLING: u32 = 64;
/// A collider stops waiting once it overlaps no more than this many, or no more than `FEW_ADMITTED` that do not wait.
const THINNED: u32 = MAX_CROWD / 4;
const FEW_ADMITTED: u32 = 4;
/// The second test passes over the whole crowd, so only this many take it in a step.
const TURNS: usize = 32;

/// Has the colliders that have come into a crowd wait. It comes before the broad phase's search.
pub(crate) fn hold_back(state: &mut State, broad: &mut BroadPhase) {
    let mut waiting = std::mem::take(&mut state.waiting);
    waiting.retain(|&collider| (collider as usize) < state.colliders.len() && is_waiting(state, broad, collider));
    let is_crowded = |&collider: &u32| {
        can_wait(state, collider)
            && broad.mask(collider) != 0
            && has_more_neighbours(state, broad, collider, MAX_CROWD, |other| broad.mask(other))
    };
    // Multiplying by the golden ratio picks evenly from any run of ids.
    let is_sample = |collider: &u32| collider.wrapping_mul(0x9e37_79b9) < u32::MAX / SAMPLING;
    let first_new = waiting.len();
    if broad.changed().iter().copied().filter(is_sample).any(|collider| is_crowded(&collider)) {
        waiting.extend(broad.changed().iter().copied().filter(is_crowded));
        waiting[first_new..].sort_unstable();
        waiting[first_new..].iter().for_each(|&collider| broad.set_mask(collider, 0));
    }
    state.waiting = waiting;
}

/// Makes the pairs of the colliders that wait, and lets in those that have room. It comes after the search.
pub(crate) fn attend(state: &mut State, broad: &mut BroadPhase, found: &mut Vec<[u32; 2]>) {
    if state.waiting.is_empty() {
        return;
    }
    found.clear();
    let turns = TURNS.min(state.waiting.len());
    for (place, &collider) in state.waiting.iter().enumerate() {
        let (bounds, mask) = (broad.padded_bounds(collider), state.colliders[collider].settings.mask);
        let (has_turn, has_moved) = (place < turns, broad.has_moved(collider));
        let own_mask = |other| state.colliders[other].settings.mask;
        let has_room = (has_turn || has_moved) && !has_more_neighbours(state, broad, collider, THINNED, own_mask)
            || has_turn && !has_more_neighbours(state, broad, collider, FEW_ADMITTED, |other| broad.mask(other));
        let mut list = |other: u32| {
            found.push([collider.min(other), collider.max(other)]);
            true
        };
        if has_room {
            broad.overlaps(&bounds, mask, |other| broad.mask(other) == 0 || list(other));
            broad.set_mask(collider, mask);
        } else if has_moved {
            broad.static_overlaps(&bounds, mask, list);
        }
    }
    state.waiting.rotate_left(turns);
    find_obstacles(state, broad, found);

    create_missing(state, found);
}

/// Pairs a collider with all that its box overlaps, but for those that wait. `found` is scratch memory.
pub(crate) fn add_missing_pairs(state: &mut State, broad: &BroadPhase, collider: u32, found: &mut Vec<[u32; 2]>) {
    found.clear();
    broad.overlaps(&broad.padded_bounds(collider), broad.mask(collider), |other| {
        found.extend((broad.mask(other) != 0).then_some([collider.min(other), collider.max(other)]));
        true
    });
    create_missing(state, found);
}

fn create_missing(state: &mut State, found: &mut [[u32; 2]]) {
    found.sort_unstable();
    for &colliders in found.iter() {
        if colliders[0] != colliders[1] && state.pair_of(colliders).is_none() {
            pairs::create(state, colliders);
        }
    }
}

/// Lists the waiting colliders at each static one that has changed, each kinematic one and each moving sensor.
fn find_obstacles(state: &State, broad: &BroadPhase, found: &mut Vec<[u32; 2]>) {
    let is_static = |collider: u32| state.bodies[state.colliders[collider].body].kind == Kind::Static;
    let is_present = |&collider: &u32| state.colliders[collider].is_present;
    let statics = broad.moved().iter().copied().filter(is_present).filter(|&collider| is_static(collider));
    let bodies = (0..state.movers.len() as u32).map(|mover| state.movers[mover].body);
    let bodies = bodies.filter(|&body| state.bodies[body].kind != Kind::Static);
    let moving = bodies.flat_map(|body| state.colliders_of(body)).filter(is_present);
    for obstacle in statics.chain(moving).filter(|&collider| is_obstacle(state, collider)) {
        broad.overlaps(&broad.padded_bounds(obstacle), broad.mask(obstacle), |other| {
            found.extend(is_waiting(state, broad, other).then_some([obstacle.min(other), obstacle.max(other)]));
            true
        });
    }
}

pub(crate) fn is_waiting(state: &State, broad: &BroadPhase, collider: u32) -> bool {
    can_wait(state, collider) && broad.mask(collider) == 0
}

/// Sensors are made to overlap, and static colliders never pair with each other.
fn can_wait(state: &State, collider: u32) -> bool {
    let record = &state.colliders[collider];
    record.is_present
        && record.settings.mask != 0
        && record.settings.flags & (COLLIDER_SENSOR | COLLIDER_QUERY_ONLY) == 0
        && state.bodies[record.body].kind != Kind::Static
}

/// Whether even a waiting collider meets this one.
fn is_obstacle(state: &State, collider: u32) -> bool {
    let record = &state.colliders[collider];
    state.bodies[record.body].kind != Kind::Dynamic || record.settings.flags & COLLIDER_SENSOR != 0
}

/// Smaller neighbours do not count, so a platform may carry any number.
fn has_more_neighbours(state: &State, broad: &BroadPhase, collider: u32, most: u32, mask: impl Fn(u32) -> u64) -> bool {
    let (own, bounds, mut count) = (&state.colliders[collider], broad.padded_bounds(collider), 0);
    let least_size = 0.5 * bounds.size().largest();
    broad.overlaps(&bounds, own.settings.mask, |other| {
        count += u32::from(
            mask(other) & own.settings.category != 0
                && broad.padded_bounds(other).size().largest() >= least_size
                && can_wait(state, other)
                && !state.are_one([own.body, state.colliders[other].body]),
        );
        count <= most
    });
    count > most
}
