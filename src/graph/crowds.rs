//! Bounds the pairs among colliders that are all in one place, whose number would be the square of theirs.
//!
//! A collider is in a crowd if more than `MAX_CROWD` others are upon it, and they could not all fit there. It then
//! waits: the broad phase searches no pairs for it, and it is paired here with all that are not of its crowd. It keeps
//! the pairs that it has. A few at a time are let back in, and push each other out of the way of the next.
//!
//! Every choice follows from a count, so the shape of a tree never shows.

use super::pairs;
use crate::api::{COLLIDER_QUERY_ONLY, COLLIDER_SENSOR, MAX_CROWD};
use crate::broad::BroadPhase;
use crate::jobs::ThreadPool;
use crate::math::{Aabb, Real, Vec3};
use crate::state::{Kind, State};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One in this many of the boxes that change is checked for a crowd, and the others only if it is in one.
const SAMPLING: u32 = 64;
/// The boxes in a block of work: a few microseconds of samples.
const GRAIN: usize = 16 * SAMPLING as usize;
/// A collider stops waiting once no more than this many are upon it, or no more than `FEW_ADMITTED` that do not wait.
const THINNED: u32 = MAX_CROWD / 4;
const FEW_ADMITTED: u32 = 4;
/// The first test may pass over much of the crowd, so only this many of those that stand still take it in a step.
const TURNS: usize = 32;
/// A plate or a wire counts as filling this share of the cube of its length.
const LEAST_FILLING: f32 = 1e-3;
/// Volumes are summed as whole numbers, so that their order does not matter. The region has this many units.
const REGION_UNITS: f32 = 1048576.0;

/// Has the colliders that have come into a crowd wait. It comes before the broad phase's search.
pub(crate) fn hold_back(state: &mut State, broad: &mut BroadPhase, pool: &ThreadPool) {
    let mut waiting = std::mem::take(&mut state.waiting);
    waiting.retain(|&collider| (collider as usize) < state.colliders.len() && is_waiting(state, broad, collider));
    let is_new = |&collider: &u32| {
        can_wait(state, collider) && broad.mask(collider) != 0 && is_crowded(state, broad, collider, MAX_CROWD)
    };
    // Multiplying by the golden ratio picks evenly from any run of ids.
    let is_sample = |collider: &u32| collider.wrapping_mul(0x9e37_79b9) < u32::MAX / SAMPLING;
    let first_new = waiting.len();
    let (changed, has_crowd) = (broad.changed(), AtomicBool::new(false));
    pool.for_chunks(0..changed.len(), pool.even_grain(changed.len(), GRAIN), |_, range| {
        if changed[range].iter().copied().filter(is_sample).any(|collider| is_new(&collider)) {
            has_crowd.store(true, Relaxed);
        }
    });
    if has_crowd.into_inner() {
        waiting.extend(broad.changed().iter().copied().filter(is_new));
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
        let (mask, region, first) = (state.colliders[collider].settings.mask, region_of(state, collider), found.len());
        let (has_turn, is_flying, mut admitted) = (place < turns, broad.drift(collider) != Vec3::ZERO, 0);
        let is_of_crowd = |other: u32| {
            state.bodies[state.colliders[other].body].kind == Kind::Dynamic
                && can_wait(state, other)
                && size_of(state, other) < region.size().largest()
                && (!is_flying || is_in(state, other, &region))
        };
        broad.partners(collider, mask, |other| {
            admitted += u32::from(is_of_crowd(other));
            found.push([collider, other]);
        });
        let has_thinned = (has_turn || broad.has_moved(collider)) && !is_crowded(state, broad, collider, THINNED);
        let is_let_in = has_thinned || (has_turn && admitted <= FEW_ADMITTED);
        for index in (first..found.len()).rev() {
            if !is_let_in && is_of_crowd(found[index][1]) {
                found.swap_remove(index);
            }
        }
        if is_let_in {
            broad.set_mask(collider, mask);
        }
    }
    state.waiting.rotate_left(turns);
    create_missing(state, found);
}

/// Pairs a collider with all that its box meets, but for those that wait. `found` is scratch memory.
pub(crate) fn add_missing_pairs(state: &mut State, broad: &BroadPhase, collider: u32, found: &mut Vec<[u32; 2]>) {
    found.clear();
    broad.partners(collider, broad.mask(collider), |other| found.push([collider, other]));
    create_missing(state, found);
}

fn create_missing(state: &mut State, found: &mut [[u32; 2]]) {
    found.iter_mut().for_each(|colliders| colliders.sort_unstable());
    found.sort_unstable();
    for &colliders in found.iter() {
        if state.pair_of(colliders).is_none() {
            pairs::create(state, colliders);
        }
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

fn bounds_of(state: &State, collider: u32) -> Aabb {
    let pose = state.collider_pose(collider);
    state.colliders[collider].shape().bounds(pose.rotation).placed_at(pose.position)
}

fn size_of(state: &State, collider: u32) -> f32 {
    bounds_of(state, collider).size().largest()
}

/// Where the centres are of those that are upon a collider: its box, twice as wide.
fn region_of(state: &State, collider: u32) -> Aabb {
    let bounds = bounds_of(state, collider);
    Aabb::around(bounds.centre(), bounds.size())
}

fn is_in(state: &State, collider: u32, region: &Aabb) -> bool {
    region.overlaps(&Aabb::around(bounds_of(state, collider).centre(), Vec3::ZERO))
}

/// Whether more than `most` are upon a collider, with twice the volume that there is room for. So nothing that could be
/// real is a crowd, however many a raft carries or however closely they fly.
fn is_crowded(state: &State, broad: &BroadPhase, collider: u32, most: u32) -> bool {
    let (own, region, mut count) = (&state.colliders[collider], region_of(state, collider), 0);
    broad.moving_overlaps(&region, own.settings.mask, |_| {
        count += 1;
        count <= most
    });
    if count <= most {
        return false;
    }
    let (size, mut count, mut filled) =
        (region.size().at_least(Vec3::splat(LEAST_FILLING * region.size().largest())), 0, 0);
    let is_too_full = |count: u32, filled: u64| count > most && filled > 2 * REGION_UNITS as u64;
    broad.moving_overlaps(&region, own.settings.mask, |other| {
        let record = &state.colliders[other];
        let is_upon = record.settings.mask & own.settings.category != 0
            && can_wait(state, other)
            && !state.are_one([own.body, record.body])
            && is_in(state, other, &region);
        if is_upon {
            let length = size_of(state, other);
            let volume = record.shape().volume().at_least(LEAST_FILLING * length * length * length);
            // No one of them, however large, makes a crowd.
            let share = (volume / size.x / size.y / size.z).at_most(0.25);
            (count, filled) = (count + 1, filled + (share * REGION_UNITS) as u64);
        }
        !is_too_full(count, filled)
    });
    is_too_full(count, filled)
}
