//! One thread's share of the narrow phase.
//!
//! It writes only its own pairs and their manifolds. Whatever would change a list that others use, it notes down.

use super::Outlook;
use super::examine::{self, Examiner, Outcome};
use super::manifolds::{self, Cache, Newcomer, Touch};
use super::seams::{self, Seams, Waiting};
use super::triage::{self, COLLIDING, DESTROYING, HANDFUL, WAKING};
use crate::broad::BroadPhase;
use crate::math::Real;
use crate::state::{NONE, State};
use std::mem::take;
use std::ops::Range;

/// What remains to be done for a pair.
#[derive(Clone)]
pub(super) struct Chore {
    /// The pair's place among the active ones, which puts chores in order.
    pub slot: u32,
    pub pair: u32,
    /// The head of a list of manifolds that it no longer has.
    pub dropped: u32,
    /// In the `newcomers` of this seat.
    pub newcomers: Range<u32>,
    pub seat: u8,
    /// `triage` bits.
    pub needs: u8,
    pub wakes: bool,
}

/// On cache lines of its own, since its lists' lengths are written all the time.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Hand {
    pub seat: u8,
    examiner: Examiner,
    seams: Seams,
    pub chores: Vec<Chore>,
    pub newcomers: Vec<Newcomer>,
    /// The outcomes that may be at seams, and their touches.
    pub at_seams: Vec<Waiting>,
    pub seam_touches: Vec<Touch>,
    /// The same once their seams are hidden.
    settled: Vec<Outcome>,
    settled_touches: Vec<Touch>,
    /// See `Outcome::is_fast`.
    pub fast_pairs: Vec<u32>,
    pub has_changed_class: bool,
}

impl Hand {
    /// Brings the active pairs in these slots up to date.
    pub fn look_at(&mut self, state: &State, broad: &BroadPhase, cache: Cache, slots: Range<usize>, outlook: &Outlook) {
        let (mut needs, mut due) = ([0; HANDFUL], [0; HANDFUL]);
        for first in slots.clone().step_by(HANDFUL) {
            let (needs, active) = (&mut needs[..HANDFUL.min(slots.end - first)], &state.active_pairs[first..]);
            triage::triage(state, broad, cache, first, needs);
            let mut count = 0;
            for (index, (&needs, &pair)) in needs.iter().zip(active).enumerate() {
                due[count % HANDFUL] = pair;
                count += usize::from(needs & COLLIDING != 0);
                if needs & (DESTROYING | WAKING) != 0 {
                    let (slot, seat) = ((first + index) as u32, self.seat);
                    let wakes = needs & DESTROYING != 0 && cache.pairs[pair].first_manifold != NONE;
                    self.chores.push(Chore { slot, pair, dropped: NONE, newcomers: 0..0, seat, needs, wakes });
                }
            }
            let due = &due[..count];
            if outlook.is_crowded() {
                due.iter().for_each(|&pair| triage::fetch::<0>(state, cache, pair));
                due.iter().for_each(|&pair| triage::fetch::<1>(state, cache, pair));
            }
            for (index, &pair) in due.iter().enumerate() {
                if let Some(&next) = due.get(index + 1).filter(|_| outlook.is_crowded()) {
                    triage::fetch::<2>(state, cache, next);
                }
                self.collide(state, cache, pair, outlook);
            }
        }
    }

    #[inline]
    fn collide(&mut self, state: &State, cache: Cache, pair: u32, outlook: &Outlook) {
        if examine::recycle(state, cache, pair) {
            return;
        }
        self.examiner.recall(cache.manifolds_of(&cache.pairs[pair]));
        let outcome = self.examiner.examine(state, (pair, &cache.pairs[pair]), &[], outlook);
        let mut touches = take(&mut self.examiner.touches);
        if let Some(footing) = touches.first().and_then(|_| seams::footing(state, &cache.pairs[pair])) {
            let first = self.seam_touches.len() as u32;
            self.seam_touches.extend_from_slice(&touches);
            let outcome = Outcome { touches: first..self.seam_touches.len() as u32, ..outcome };
            self.at_seams.push(Waiting { footing, outcome });
        } else {
            self.commit(cache, &outcome, &touches);
        }
        touches.clear();
        self.examiner.touches = touches;
    }

    /// For all that wait on one footing. It only reads the state.
    pub fn hide_seams(&mut self, state: &State, outlook: &Outlook, waiting: &[Waiting], touches: &[Touch]) {
        let Hand { seams, examiner, settled, settled_touches, .. } = self;
        seams.hide((state, outlook), waiting, touches, examiner, |outcome, touches| {
            let first = settled_touches.len() as u32;
            settled_touches.extend_from_slice(touches);
            settled.push(Outcome { touches: first..settled_touches.len() as u32, ..*outcome });
        });
    }

    pub fn commit_settled(&mut self, cache: Cache) {
        let (mut outcomes, mut touches) = (take(&mut self.settled), take(&mut self.settled_touches));
        for outcome in outcomes.drain(..) {
            self.commit(cache, &outcome, &touches[outcome.touches.start as usize..outcome.touches.end as usize]);
        }
        touches.clear();
        (self.settled, self.settled_touches) = (outcomes, touches);
    }

    #[inline]
    fn commit(&mut self, mut cache: Cache, outcome: &Outcome, touches: &[Touch]) {
        let (first, mut recycling) = (self.newcomers.len() as u32, outcome.place);
        recycling.distance = outcome.slack.at_least(0.0);
        let Hand { newcomers, has_changed_class, .. } = self;
        let dropped = manifolds::update(cache, outcome.pair, touches, &recycling, newcomers, has_changed_class);
        let (newcomers, pair) = (first..self.newcomers.len() as u32, &mut cache.pairs[outcome.pair]);
        (pair.slack, pair.axis, pair.cache) = (outcome.slack, outcome.axis, outcome.cache);
        self.fast_pairs.extend(outcome.is_fast.then_some(outcome.pair));
        if outcome.wakes || dropped != NONE || !newcomers.is_empty() {
            let (slot, pair, seat, wakes) = (pair.active_slot, outcome.pair, self.seat, outcome.wakes);
            self.chores.push(Chore { slot, pair, dropped, newcomers, seat, needs: 0, wakes });
        }
    }
}
