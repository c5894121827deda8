//! One thread's share of the narrow phase.
//!
//! It writes only its own pairs and their manifolds. Whatever would change a list that others use, it notes down.

use super::Outlook;
use super::examine::{self, Examiner, Outcome};
use super::manifolds::{self, Cache, Newcomer, Touch};
use super::seams::{self, Seams};
use super::triage::{self, COLLIDING, DESTROYING, HANDFUL, WAKING};
use crate::broad::BroadPhase;
use crate::collide::PairCache;
use crate::math::Real;
use crate::state::{NONE, State};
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
    pub seams: Seams,
    pub chores: Vec<Chore>,
    pub newcomers: Vec<Newcomer>,
    /// Outcomes that wait until all else that their moving collider touches is known, and their touches.
    pub at_seams: Vec<Outcome>,
    pub seam_touches: Vec<Touch>,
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
        let outcome = self.examiner.examine(state, cache, pair, outlook);
        let mut touches = std::mem::take(&mut self.examiner.touches);
        if !touches.is_empty() && seams::may_have_seam(state, &cache.pairs[pair]) {
            let first = self.seam_touches.len() as u32;
            self.seam_touches.extend_from_slice(&touches);
            self.at_seams.push(Outcome { touches: first..self.seam_touches.len() as u32, ..outcome });
        } else {
            self.commit(cache, &outcome, &touches);
        }
        touches.clear();
        self.examiner.touches = touches;
    }

    #[inline]
    pub fn commit(&mut self, mut cache: Cache, outcome: &Outcome, touches: &[Touch]) {
        let first = self.newcomers.len() as u32;
        // A hidden edge may come into view with any motion, and must not be remembered as the side of an overlap.
        let hides_edge = touches.iter().any(|touch| touch.patch.count == 0);
        let slack = if hides_edge { outcome.slack.at_most(0.0) } else { outcome.slack };
        let mut recycling = outcome.place;
        recycling.distance = slack.at_least(0.0);
        let Hand { newcomers, has_changed_class, .. } = self;
        let dropped = manifolds::update(cache, outcome.pair, touches, &recycling, newcomers, has_changed_class);
        let (newcomers, pair) = (first..self.newcomers.len() as u32, &mut cache.pairs[outcome.pair]);
        (pair.slack, pair.axis, pair.cache) = (slack, outcome.axis, outcome.cache);
        if hides_edge && pair.first_manifold == NONE && newcomers.is_empty() {
            pair.cache = PairCache::default();
        }
        if outcome.wakes || dropped != NONE || !newcomers.is_empty() {
            let (slot, pair, seat, wakes) = (pair.active_slot, outcome.pair, self.seat, outcome.wakes);
            self.chores.push(Chore { slot, pair, dropped, newcomers, seat, needs: 0, wakes });
        }
    }
}
