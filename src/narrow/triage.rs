//! The first look at each active pair. Most need no other.

use crate::broad::BroadPhase;
use crate::jobs::{Shared, Team};
use crate::math::Real;
use crate::state::{NONE, Pair, STILL, State, Travel};

/// What a pair needs. Its boxes have come apart; its slack has run out; a side that could move is asleep.
pub(super) const DESTROYING: u8 = 1;
pub(super) const COLLIDING: u8 = 2;
pub(super) const WAKING: u8 = 4;

const GRAIN: usize = 512;

/// Lists the needs of the active pairs from `first` on.
pub(super) fn triage(state: &mut State, broad: &BroadPhase, first: usize, needs: &mut Vec<u8>, team: &Team) {
    let (active, travel, awake_slot) = (&state.active_pairs[first..], &state.travel[..], &state.awake_slot[..]);
    // No pair is on the list twice.
    let pairs = Shared::new(state.pairs.share(active.iter().copied()));
    needs.resize(active.len(), 0);
    team.for_chunks(needs, GRAIN, |start, needs| {
        let mut pairs = pairs;
        // This loop does not branch on the pair, so the processor can fetch many at once.
        for (needs, &pair) in needs.iter_mut().zip(&active[start..]) {
            let pair = &mut pairs[pair];
            let [a, b] = pair.movers.map(|mover| mover as usize);
            let has_moved = broad.has_moved(pair.colliders[0]) | broad.has_moved(pair.colliders[1]);
            let has_sleeper = (awake_slot[b] == NONE) | (awake_slot[a] == NONE) & (a != STILL as usize);
            let is_due = spend_slack(pair, [&travel[a], &travel[b]]);
            *needs =
                (u8::from(has_moved) * DESTROYING) | (u8::from(is_due) * COLLIDING) | (u8::from(has_sleeper) * WAKING);
        }
        for (needs, &pair) in needs.iter_mut().zip(&active[start..]).filter(|(needs, _)| **needs & DESTROYING != 0) {
            let [a, b] = pairs[pair].colliders;
            *needs = if broad.overlap(a, b) { *needs & !DESTROYING } else { DESTROYING };
        }
    });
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
