//! Keeps the manifolds of the active pairs up to date, and collides as few of them as it can.

mod case;
mod examine;
mod hand;
mod manifolds;
mod seams;
mod surfaces;
mod triage;
mod watch;

pub(crate) use surfaces::{Meeting, judge};
pub(crate) use watch::{TOUCHING, Watch, children_at, report_sleep, senses};

use crate::api::ContactFilter;
use crate::broad::BroadPhase;
use crate::graph::{pairs, sleep};
use crate::jobs::{Shared, Team};
use crate::math::Real;
use crate::simd::Simd;
use crate::state::{NONE, State};
use hand::{Chore, Hand};
use manifolds::Cache;
use std::mem::take;

/// Points this near are solved even if they are not closing, since another contact may drive them together.
const MARGIN: f32 = 0.015;
/// A thin shape's margin is at most this share of its inner radius.
const MARGIN_SHARE: f32 = 0.25;
/// New pairs are taken this many at a time, which bounds the manifolds that wait to be added.
const NEW_PAIRS_A_ROUND: usize = 512;
/// With more active pairs than this, their records do not stay in the cache from step to step.
const CROWD: usize = 1024;
/// The outcomes at seams in a block of work.
const SEAM_GRAIN: usize = 64;

/// How near a shape with this inner radius must be to another for a step to look at them, when both are at rest. `fall` is
/// a step of free fall.
#[inline]
pub(crate) fn margin(inner_radius: f32, fall: f32) -> f32 {
    (MARGIN_SHARE * inner_radius).at_most(MARGIN) + fall
}

/// What a step tells the narrow phase.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    /// Seconds.
    pub step: f32,
    /// How far a body at rest can fall in that time.
    pub fall: f32,
    /// How many steps ahead a contact holds a body back. A relaxing sweep looks one substep past the end.
    pub horizon: f32,
    pub filter: Option<&'a ContactFilter>,
    pub simd: Simd,
    /// How many of the active pairs were so before this step.
    pub old_pairs: usize,
}

impl Outlook<'_> {
    fn is_crowded(&self) -> bool {
        self.old_pairs > CROWD
    }
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    /// By seat.
    hands: Vec<Hand>,
    chores: Vec<Chore>,
    /// Pairs that leave the active list once all have been seen.
    parted: Vec<u32>,
    idle: Vec<u32>,
    /// The pairs that the step could take right through each other, should their contacts fail. In no set order.
    pub fast_pairs: Vec<u32>,
    /// How many triangles and children the last step looked at. Each takes about as long as a pair.
    pub pieces: usize,
}

impl NarrowPhase {
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, outlook: &Outlook, team: &Team) {
        team.equip(&mut self.hands, Hand::default);
        self.hands.iter_mut().enumerate().for_each(|(seat, hand)| hand.seat = seat as u8);
        let mut first = 0;
        // Waking a body appends its pairs, which then get a round of their own.
        while first < state.active_pairs.len() {
            let end = state.active_pairs.len().min(first.max(outlook.old_pairs) + NEW_PAIRS_A_ROUND);
            state.pairs.share(state.active_pairs[first..end].iter().copied());
            // No pair is on the list twice.
            with_cache(state, |state, cache| {
                team.for_ranges_with(
                    &mut self.hands,
                    end - first,
                    team.grain(end - first, triage::HANDFUL),
                    |hand, _, range| {
                        hand.look_at(state, broad, cache, first + range.start..first + range.end, outlook);
                    },
                );
            });
            self.do_chores(state);
            first = end;
        }
        self.resolve_seams(state, outlook, team);
        self.pieces = self.hands.iter_mut().map(Hand::take_pieces).sum();
        self.fast_pairs.clear();
        self.hands.iter_mut().for_each(|hand| self.fast_pairs.append(&mut hand.fast_pairs));
        pairs::destroy_all(state, &self.parted);
        self.parted.clear();
        for pair in self.idle.drain(..) {
            if !state.pairs[pair].movers.iter().any(|&mover| state.is_awake(mover)) {
                pairs::deactivate(state, pair);
            }
        }
    }

    /// Does what the hands have noted, in the order of the pairs.
    fn do_chores(&mut self, state: &mut State) {
        for hand in &mut self.hands {
            self.chores.append(&mut hand.chores);
            state.contacts_changed |= take(&mut hand.has_changed_class);
        }
        self.chores.sort_unstable_by_key(|chore| u64::from(chore.slot) << 8 | u64::from(chore.needs));
        for chore in self.chores.iter().filter(|chore| chore.needs == 0) {
            let newcomers = chore.newcomers.start as usize..chore.newcomers.end as usize;
            let newcomers = &self.hands[usize::from(chore.seat)].newcomers[newcomers];
            manifolds::exchange(state, chore.pair, chore.dropped, newcomers);
        }
        self.hands.iter_mut().for_each(|hand| hand.newcomers.clear());
        for Chore { pair, needs, wakes, .. } in self.chores.drain(..) {
            if wakes {
                sleep::wake_touching(state, pair);
            }
            if needs & triage::DESTROYING != 0 {
                self.parted.push(pair);
            } else if needs & triage::WAKING != 0 {
                let movers = state.pairs[pair].movers;
                match movers.map(|mover| state.is_awake(mover)) {
                    [false, false] => self.idle.push(pair),
                    [first, second] if first != second && state.pairs[pair].first_manifold != NONE => {
                        sleep::disturb(state, movers[usize::from(first)]);
                    }
                    _ => {}
                }
            }
        }
    }

    fn resolve_seams(&mut self, state: &mut State, outlook: &Outlook, team: &Team) {
        let (mut waiting, mut touches) = (take(&mut self.hands[0].at_seams), take(&mut self.hands[0].seam_touches));
        for hand in &mut self.hands[1..] {
            let first = touches.len() as u32;
            touches.append(&mut hand.seam_touches);
            waiting.extend(hand.at_seams.drain(..).map(|mut moved| {
                moved.outcome.touches = first + moved.outcome.touches.start..first + moved.outcome.touches.end;
                moved
            }));
        }
        if !waiting.is_empty() {
            waiting.sort_unstable_by_key(|waiting| (waiting.footing, waiting.outcome.pair));
            // A block takes the whole of each footing that starts in it.
            team.for_ranges_with(&mut self.hands, waiting.len(), SEAM_GRAIN, |hand, _, range| {
                let is_start = |index: &usize| *index == 0 || waiting[index - 1].footing != waiting[*index].footing;
                for rest in range.filter(is_start).map(|start| &waiting[start..]) {
                    let count = rest.iter().take_while(|other| other.footing == rest[0].footing).count();
                    hand.hide_seams(state, outlook, &rest[..count], &touches);
                }
            });
            with_cache(state, |_, cache| {
                team.for_chunks(&mut self.hands, 1, |_, hands| {
                    hands.iter_mut().for_each(|hand| hand.commit_settled(cache))
                });
            });
            self.do_chores(state);
        }
        waiting.clear();
        touches.clear();
        (self.hands[0].at_seams, self.hands[0].seam_touches) = (waiting, touches);
    }
}

/// Takes the contact cache out of the state for a while, so that threads can write it while they read the rest.
/// Snapshots learn of the manifolds written when the solver announces the same ones.
#[inline]
fn with_cache(state: &mut State, work: impl FnOnce(&State, Cache)) {
    let (mut pairs, mut manifolds) = (state.pairs.lend(), state.manifolds.lend());
    let (mut contacts, mut treads) = (take(&mut state.contacts), take(&mut state.treads));
    let cache = Cache {
        pairs: Shared::new(&mut pairs),
        manifolds: Shared::new(&mut manifolds),
        contacts: Shared::new(&mut contacts),
        treads: Shared::new(treads.share([])),
        key: state.cache_key,
        state,
    };
    work(state, cache);
    state.pairs.take_back(pairs);
    state.manifolds.take_back(manifolds);
    (state.contacts, state.treads) = (contacts, treads);
}
