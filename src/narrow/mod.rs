//! Keeps the manifolds of the active pairs up to date, and collides as few of them as it can.

mod examine;
mod foresee;
mod manifolds;
mod seams;
mod surfaces;
mod triage;
mod watch;

pub(crate) use surfaces::{Meeting, judge};
pub(crate) use watch::{TOUCHING, Watch, report_sleep, senses};

use crate::api::ContactFilter;
use crate::broad::BroadPhase;
use crate::collide::PairCache;
use crate::graph::{pairs, sleep};
use crate::jobs::Team;
use crate::math::{Real, Vec3};
use crate::state::{NONE, State};
use examine::Examiner;
use manifolds::Touch;
use seams::Seams;
use std::ops::Range;

/// Points this near are solved even if they are not closing, since another contact may drive them together.
const MARGIN: f32 = 0.015;
/// Pairs are collided this many at a time, so that their touches stay in the cache, in blocks of the smaller number.
const HANDFUL: usize = 768;
const PAIR_GRAIN: usize = 24;

/// How near two shapes at rest must be for a step to look at them: the margin, and a step of free fall.
pub(crate) fn look_ahead(fall: f32) -> f32 {
    MARGIN + fall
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
}

/// What colliding a pair has found, before the state is told.
#[derive(Default)]
struct Outcome {
    pair: u32,
    slack: f32,
    axis: Vec3,
    cache: PairCache,
    touches: Range<u32>,
    /// Whether an edit has made the two overlap, or one carries the other along.
    wakes: bool,
    /// Whose list the touches are in.
    seat: u8,
    may_have_seam: bool,
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    /// By seat.
    examiners: Vec<Examiner>,
    /// For each pair of a round: `triage` bits.
    needs: Vec<u8>,
    outcomes: Vec<Outcome>,
    /// Pairs that leave the active list once all have been seen.
    parted: Vec<u32>,
    idle: Vec<u32>,
    seams: Seams,
    /// Outcomes that wait until all else that their moving collider touches is known, and their touches.
    at_seams: Vec<Outcome>,
    seam_touches: Vec<Touch>,
}

impl NarrowPhase {
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, outlook: &Outlook, team: &Team) {
        self.examiners.resize_with(team.seats(), Examiner::default);
        let mut first = 0;
        // Waking a body appends its pairs, which then get a round of their own.
        while first < state.active_pairs.len() {
            triage::triage(state, broad, first, &mut self.needs, team);
            let (mut seen, mut settled) = (0, 0);
            while settled < self.needs.len() {
                self.outcomes.clear();
                while seen < self.needs.len() && self.outcomes.len() < HANDFUL {
                    if self.needs[seen] & triage::COLLIDING != 0 {
                        self.outcomes.push(Outcome { pair: state.active_pairs[first + seen], ..Outcome::default() });
                    }
                    seen += 1;
                }
                self.collide(state, outlook, team);
                for slot in settled..seen {
                    self.settle(state, first + slot, self.needs[slot]);
                }
                settled = seen;
            }
            first += self.needs.len();
        }
        self.resolve_seams(state);
        self.parted.drain(..).for_each(|pair| pairs::destroy(state, pair));
        for pair in self.idle.drain(..) {
            if !state.pairs[pair].movers.iter().any(|&mover| state.is_awake(mover)) {
                pairs::deactivate(state, pair);
            }
        }
    }

    /// Fills in the outcomes on any thread, and then tells the state in order.
    fn collide(&mut self, state: &mut State, outlook: &Outlook, team: &Team) {
        team.for_chunks_with(&mut self.examiners, &mut self.outcomes, PAIR_GRAIN, |examiner, seat, _, outcomes| {
            for outcome in outcomes {
                *outcome = Outcome { seat: seat as u8, ..examiner.examine(state, outcome.pair, outlook) };
                outcome.may_have_seam = !outcome.touches.is_empty() && seams::may_have_seam(state, outcome.pair);
            }
        });
        for outcome in self.outcomes.drain(..) {
            let touches = &self.examiners[usize::from(outcome.seat)].touches;
            if outcome.may_have_seam {
                let first = self.seam_touches.len() as u32;
                self.seam_touches
                    .extend_from_slice(&touches[outcome.touches.start as usize..outcome.touches.end as usize]);
                self.at_seams.push(Outcome { touches: first..self.seam_touches.len() as u32, ..outcome });
            } else {
                commit(state, &outcome, touches);
            }
        }
        self.examiners.iter_mut().for_each(|examiner| examiner.touches.clear());
    }

    /// Deals with a pair that has come apart, or that has a side asleep.
    #[inline]
    fn settle(&mut self, state: &mut State, slot: usize, needs: u8) {
        if needs & (triage::DESTROYING | triage::WAKING) == 0 {
            return;
        }
        let pair = state.active_pairs[slot];
        if needs & triage::DESTROYING != 0 {
            sleep::wake_touching(state, pair);
            return self.parted.push(pair);
        }
        let movers = state.pairs[pair].movers;
        match movers.map(|mover| state.is_awake(mover)) {
            [false, false] => self.idle.push(pair),
            [first, second] if first != second && state.pairs[pair].first_manifold != NONE => {
                sleep::disturb(state, movers[usize::from(first)]);
            }
            _ => {}
        }
    }

    fn resolve_seams(&mut self, state: &mut State) {
        let key = |state: &State, outcome: &Outcome| {
            let pair = &state.pairs[outcome.pair];
            (pair.colliders[1], pair.movers[0])
        };
        self.at_seams.sort_unstable_by_key(|outcome| (key(state, outcome), outcome.pair));
        let touches = &mut self.seam_touches;
        for outcomes in self.at_seams.chunk_by(|a, b| key(state, a) == key(state, b)) {
            self.seams.hide(state, outcomes, touches);
        }
        self.at_seams.drain(..).for_each(|outcome| commit(state, &outcome, touches));
        touches.clear();
    }
}

#[inline]
fn commit(state: &mut State, outcome: &Outcome, touches: &[Touch]) {
    let touches = &touches[outcome.touches.start as usize..outcome.touches.end as usize];
    manifolds::update(state, outcome.pair, touches);
    let pair = &mut state.pairs[outcome.pair];
    (pair.slack, pair.axis, pair.cache) = (outcome.slack, outcome.axis, outcome.cache);
    // A hidden edge may come into view with any motion, and must not be remembered as the side of an overlap.
    if touches.iter().any(|touch| touch.patch.count == 0) {
        pair.slack = pair.slack.at_most(0.0);
        if pair.first_manifold == NONE {
            pair.cache = PairCache::default();
        }
    }
    if outcome.wakes {
        sleep::wake_touching(state, outcome.pair);
    }
}
