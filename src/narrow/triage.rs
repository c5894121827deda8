//! The first look at each active pair. Most need no other.

use super::manifolds::Cache;
use crate::broad::BroadPhase;
use crate::math::Real;
use crate::simd::prefetch;
use crate::state::{NONE, Pair, STILL, State, Travel};

/// What a pair needs. Its boxes have come apart; its slack has run out; a side that could move is asleep.
pub(super) const DESTROYING: u8 = 1;
pub(super) const COLLIDING: u8 = 2;
pub(super) const WAKING: u8 = 4;

/// Pairs are looked at this many at a time, so that they are still in the first-level cache when they are collided.
pub(super) const HANDFUL: usize = 128;
/// How many pairs ahead memory is asked for.
const AHEAD: usize = 24;

/// Finds the needs of the active pairs from `first` on.
#[inline]
pub(super) fn triage(state: &State, broad: &BroadPhase, mut cache: Cache, first: usize, needs: &mut [u8]) {
    let (active, travel, awake_slot) = (&state.active_pairs[first..], &state.travel[..], &state.awake_slot[..]);
    // This loop does not branch on the pair, so the processor can work on many at once.
    for (index, (needs, &pair)) in needs.iter_mut().zip(active).enumerate() {
        cache.pairs.prefetch(*active.get(index + AHEAD).unwrap_or(&pair));
        let pair = &mut cache.pairs[pair];
        let (a, b) = (pair.movers[0] as usize, pair.movers[1] as usize);
        let has_moved = broad.has_moved(pair.colliders[0]) | broad.has_moved(pair.colliders[1]);
        let has_sleeper = (awake_slot[b] == NONE) | (awake_slot[a] == NONE) & (a != STILL as usize);
        // A manifold that is reused moves with its bodies, which a cache by global position must not do.
        let is_due = spend_slack(pair, [&travel[a], &travel[b]]) | cache.key.is_global & (pair.first_manifold != NONE);
        *needs = (u8::from(has_moved) * DESTROYING) | (u8::from(is_due) * COLLIDING) | (u8::from(has_sleeper) * WAKING);
    }
    for (needs, &pair) in needs.iter_mut().zip(active).filter(|(needs, _)| **needs & DESTROYING != 0) {
        let [a, b] = cache.pairs[pair].colliders;
        *needs = if broad.overlap(a, b) { *needs & !DESTROYING } else { DESTROYING };
    }
}

/// Charges a pair for the last step's motion, and says whether the coming step's could overdraw it.
#[inline(always)]
fn spend_slack(pair: &mut Pair, [a, b]: [&Travel; 2]) -> bool {
    let (last, next) = (a.last - b.last, a.next - b.next);
    // Without an axis, all of the motion counts.
    let any_way = f32::from(pair.axis.length_squared() == 0.0);
    let spent = last.dot(pair.axis) + any_way * last.length();
    let coming = next.dot(pair.axis).at_least(0.0) + any_way * next.length();
    pair.slack -= spent + a.last_turn + b.last_turn;
    pair.slack < coming + a.next_turn + b.next_turn
}

/// Asks for what colliding a pair reads, in three rounds, since each finds its addresses in what the last one fetched.
#[inline(always)]
pub(super) fn fetch<const ROUND: usize>(state: &State, cache: Cache, pair: u32) {
    let pair = &cache.pairs[pair];
    if ROUND == 0 && pair.first_manifold != NONE {
        cache.manifolds.prefetch(pair.first_manifold);
    }
    for side in 0..2 {
        let collider = &state.colliders[pair.colliders[side]];
        match ROUND {
            0 => {
                prefetch(collider);
                let mover = &state.movers[pair.movers[side]];
                prefetch(&mover.demand);
                prefetch(&mover.inertia.centre);
                prefetch(&mover.velocity.angular);
                prefetch(&mover.core_reach);
            }
            1 => {
                prefetch(&state.bodies[collider.body].pose);
                collider.shape().prefetch();
            }
            _ => collider.shape().prefetch_parts(),
        }
    }
}
