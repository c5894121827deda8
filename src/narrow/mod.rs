//! Keeps the manifolds of the active pairs up to date, and collides as few of them as it can.

mod examine;
mod foresee;
mod manifolds;
mod seams;
mod surfaces;
mod watch;

pub(crate) use surfaces::{Meeting, judge};
pub(crate) use watch::{TOUCHING, Watch, report_sleep, senses};

use crate::api::ContactFilter;
use crate::broad::BroadPhase;
use crate::collide::PairCache;
use crate::graph::{pairs, sleep};
use crate::math::{Real, Vec3};
use crate::state::{NONE, Pair, State, Travel};
use examine::Examiner;
use manifolds::Touch;
use seams::Seams;
use std::ops::Range;

/// Points this near are solved even if they are not closing, since another contact may drive them together.
const MARGIN: f32 = 0.015;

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
struct Outcome {
    pair: u32,
    slack: f32,
    axis: Vec3,
    cache: PairCache,
    touches: Range<u32>,
    /// Whether an edit has made the two overlap, or one carries the other along.
    wakes: bool,
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    examiner: Examiner,
    seams: Seams,
    /// Outcomes that wait until all else that their moving collider touches is known.
    at_seams: Vec<Outcome>,
}

impl NarrowPhase {
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, outlook: &Outlook) {
        let mut slot = 0;
        // Waking a body appends its pairs, and dropping a pair moves the last one here.
        while let Some(&index) = state.active_pairs.get(slot) {
            let pair = &mut state.pairs[index];
            let ([a, b], movers) = (pair.colliders, pair.movers);
            if (broad.has_moved(a) | broad.has_moved(b)) && !broad.overlap(a, b) {
                pairs::destroy(state, index);
                continue;
            }
            if spend_slack(pair, [&state.travel[movers[0] as usize], &state.travel[movers[1] as usize]]) {
                self.collide(state, index, outlook);
            }
            let awake = movers.map(|mover| state.is_awake(mover));
            if !awake[1] | !awake[0] {
                if !awake[0] && !awake[1] {
                    pairs::deactivate(state, index);
                    continue;
                }
                let sleeper = movers[usize::from(awake[0])];
                if state.pairs[index].first_manifold != NONE {
                    sleep::disturb(state, sleeper);
                }
            }
            slot += 1;
        }
        self.resolve_seams(state);
    }

    #[inline(never)]
    fn collide(&mut self, state: &mut State, pair: u32, outlook: &Outlook) {
        let outcome = self.examiner.examine(state, pair, outlook);
        if !outcome.touches.is_empty() && seams::may_have_seam(state, pair) {
            return self.at_seams.push(outcome);
        }
        commit(state, &outcome, &self.examiner.touches);
        self.examiner.touches.truncate(outcome.touches.start as usize);
    }

    fn resolve_seams(&mut self, state: &mut State) {
        let key = |state: &State, outcome: &Outcome| {
            let pair = &state.pairs[outcome.pair];
            (pair.colliders[1], pair.movers[0])
        };
        self.at_seams.sort_unstable_by_key(|outcome| (key(state, outcome), outcome.pair));
        let touches = &mut self.examiner.touches;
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

/// Charges a pair for the last step's motion, and says whether the coming step's could overdraw it.
#[inline(always)]
fn spend_slack(pair: &mut Pair, [a, b]: [&Travel; 2]) -> bool {
    let (last, next) = (a.last - b.last, a.next - b.next);
    let is_free = pair.axis.length_squared() == 0.0;
    let spent = if is_free { last.length() } else { last.dot(pair.axis) };
    let coming = if is_free { next.length() } else { next.dot(pair.axis).at_least(0.0) };
    pair.slack -= spent + a.last_turn + b.last_turn;
    pair.slack < coming + a.next_turn + b.next_turn
}
