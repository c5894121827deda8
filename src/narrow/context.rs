//! One thread's share of the narrow phase.
//!
//! It writes only its own pairs and their manifolds. Whatever would change a list that others use, it notes down.

use super::StepInput;
use super::case::Case;
use super::examine::{self, Examiner, PairResult};
use super::manifolds::{self, Cache, NewManifold, Touch};
use super::seams::{self, Seams, Waiting};
use super::triage::{self, COLLIDING, DESTROYING, HANDFUL, Triage, WAKING};
use crate::broad::BroadPhase;
use crate::collide::WideCollision;
use crate::math::Real;
use crate::memory::recycled;
use crate::state::{IS_SENSOR, Manifold, NONE, Pair, Recycling, State};
use std::mem::take;
use std::ops::Range;

/// A pair's manifolds that are to be removed and added.
#[derive(Clone)]
pub(super) struct Exchange {
    /// See `WorkerContext::turn_of`.
    pub turn: u64,
    pub pair: u32,
    /// The head of a list of manifolds that it no longer has.
    pub dropped: u32,
    /// In the `new_manifolds` of this worker.
    pub new_manifolds: Range<u32>,
    pub worker: u8,
}

/// A pair that may end, go idle or wake a body.
#[derive(Clone, Copy)]
pub(super) struct Notice {
    pub turn: u64,
    pub pair: u32,
    /// `triage` bits.
    pub needs: u8,
    pub wakes: bool,
}

/// On cache lines of its own, since its lists' lengths are written all the time.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct WorkerContext {
    pub worker: u8,
    /// That of the `StepInput`.
    pub old_pairs: usize,
    examiner: Examiner,
    wide: WideCollision<'static>,
    /// Those of the pairs in `wide`.
    cases: Vec<Case<'static>>,
    /// Those that go one at a time.
    lone_cases: Vec<Case<'static>>,
    seams: Seams,
    pub exchanges: Vec<Exchange>,
    pub notices: Vec<Notice>,
    pub new_manifolds: Vec<NewManifold>,
    /// The outcomes that may be at seams, and their touches.
    pub at_seams: Vec<Waiting>,
    pub seam_touches: Vec<Touch>,
    /// The same once their seams are hidden.
    settled: Vec<PairResult>,
    settled_touches: Vec<Touch>,
    /// See `PairResult::is_fast`.
    pub fast_pairs: Vec<u32>,
    pub has_changed_class: bool,
}

impl WorkerContext {
    /// Brings the active pairs in these slots up to date.
    pub fn look_at(
        &mut self,
        state: &State,
        broad: &BroadPhase,
        cache: &mut Cache,
        slots: Range<usize>,
        input: &StepInput,
    ) {
        let (mut needs, mut due, mut count) = ([0; HANDFUL], [0; 2 * HANDFUL], 0);
        for first in slots.clone().step_by(HANDFUL) {
            let (needs, active) = (&mut needs[..HANDFUL.min(slots.end - first)], &state.active_pairs[first..]);
            input.simd.run(Triage { broad, cache, first, needs });
            for (&needs, &pair) in needs.iter().zip(active) {
                due[count % (2 * HANDFUL)] = pair;
                count += usize::from(needs & COLLIDING != 0);
                if needs & (DESTROYING | WAKING) != 0 {
                    let wakes = needs & DESTROYING != 0 && cache.pairs[pair].first_manifold != NONE;
                    self.notices.push(Notice { turn: self.turn_of(&cache.pairs[pair]), pair, needs, wakes });
                }
            }
            // Few are due in each handful, and the later rounds of their search would leave most lanes empty.
            if count < HANDFUL && first + HANDFUL < slots.end {
                continue;
            }
            let due = &due[..take(&mut count)];
            if input.is_crowded() {
                due.iter().for_each(|&pair| triage::fetch::<0>(state, cache, pair));
                due.iter().for_each(|&pair| triage::fetch::<1>(state, cache, pair));
            }
            self.collide(state, cache, due, input);
        }
    }

    /// The order in which a pair's edits are made, which decides colours and must not depend on other islands. Any pair
    /// that leaves the active list moves another, so only the slots of those added in this step will do.
    #[inline(always)]
    fn turn_of(&self, &Pair { active_slot, colliders: [first, second], .. }: &Pair) -> u64 {
        let [high, low] = if (active_slot as usize) < self.old_pairs { [second, first] } else { [NONE, active_slot] };
        u64::from(high) << 32 | u64::from(low)
    }

    /// Lanes take all the pairs that they can.
    #[inline]
    fn collide(&mut self, state: &State, cache: &mut Cache, due: &[u32], input: &StepInput) {
        let (mut wide, mut cases) = (take(&mut self.wide).recycled(), recycled(take(&mut self.cases)));
        let mut lone_cases = recycled(take(&mut self.lone_cases));
        for &index in due {
            if examine::recycle(state, cache, index) {
                continue;
            }
            let pair = &cache.pairs[index];
            let is_muted = || state.is_muted(pair.colliders) || state.is_left_to_character(pair.colliders);
            if pair.recycle_distance == Pair::STALE && (state.events.note(index) & IS_SENSOR != 0 || is_muted()) {
                self.commit(cache, &PairResult::muted(index, pair.cache), &[]);
                continue;
            }
            if examine::stays_apart(state, &mut cache.pairs[index], input) {
                continue;
            }
            let pair = &cache.pairs[index];
            // It is made where most will stay, which saves a copy.
            cases.push(Case::new(state, (index, pair), input));
            let (case, old) = (&cases[cases.len() - 1], cache.manifolds_of(pair).next());
            if case.has_ball
                && let Some(outcome) = self.examiner.collide_ball(state, (case, pair), old, input)
            {
                cases.pop();
                self.settle(state, cache, outcome);
                continue;
            }
            let guess = old.map_or(pair.axis, Manifold::normal);
            if !wide.push(case.shapes, case.b_from_a, &case.request, (guess, pair.cache)) {
                lone_cases.extend(cases.pop());
            }
        }
        // Each takes about as long as a fetch from memory, so the next two are asked for meanwhile.
        for next in 0..lone_cases.len() + 2 {
            let back = |places: usize| lone_cases.get(next.wrapping_sub(places));
            back(0).inspect(|case| triage::fetch_pieces::<0>(cache, case));
            back(1).inspect(|case| triage::fetch_pieces::<1>(cache, case));
            back(2).inspect(|case| self.collide_alone(state, cache, case, input));
        }
        self.lone_cases = recycled(lone_cases);
        wide.run(input.simd);
        for (task, case) in cases.iter().enumerate() {
            let pair = &cache.pairs[case.pair];
            let Some((finding, patches)) = wide.finding(task) else {
                self.collide_alone(state, cache, case, input);
                continue;
            };
            if !case.is_plain {
                self.examiner.recall(cache.manifolds_of(pair));
            }
            let loaded = cache.manifolds_of(pair).next().map_or(0, Manifold::loaded_points);
            let outcome = self.examiner.conclude(state, (case, pair), (&finding, patches), loaded, input);
            self.settle(state, cache, outcome);
        }
        (self.wide, self.cases) = (wide.recycled(), recycled(cases));
    }

    #[inline(never)]
    fn collide_alone(&mut self, state: &State, cache: &mut Cache, case: &Case, input: &StepInput) {
        self.examiner.recall(cache.manifolds_of(&cache.pairs[case.pair]));
        let outcome = self.examiner.collide(state, case, &cache.pairs[case.pair], &[], input);
        self.settle(state, cache, outcome);
    }

    /// Takes the examiner's touches.
    #[inline(always)]
    fn settle(&mut self, state: &State, cache: &mut Cache, outcome: PairResult) {
        let mut touches = take(&mut self.examiner.touches);
        if let Some(footing) = touches.first().and_then(|_| seams::footing(state, &cache.pairs[outcome.pair])) {
            let first = self.seam_touches.len() as u32;
            self.seam_touches.extend_from_slice(&touches);
            let outcome = PairResult { touches: first..self.seam_touches.len() as u32, ..outcome };
            self.at_seams.push(Waiting { footing, colliders: cache.pairs[outcome.pair].colliders, outcome });
        } else {
            self.commit(cache, &outcome, &touches);
        }
        touches.clear();
        self.examiner.touches = touches;
    }

    pub fn take_pieces(&mut self) -> usize {
        take(&mut self.examiner.collision.pieces)
    }

    /// For all that wait on one footing. It only reads the state.
    pub fn hide_seams(&mut self, state: &State, input: &StepInput, waiting: &[Waiting], touches: &[Touch]) {
        let WorkerContext { seams, examiner, settled, settled_touches, .. } = self;
        seams.hide((state, input), waiting, touches, examiner, |outcome, touches| {
            let first = settled_touches.len() as u32;
            settled_touches.extend_from_slice(touches);
            settled.push(PairResult { touches: first..settled_touches.len() as u32, ..*outcome });
        });
    }

    pub fn commit_settled(&mut self, cache: &mut Cache) {
        let (mut outcomes, mut touches) = (take(&mut self.settled), take(&mut self.settled_touches));
        for outcome in outcomes.drain(..) {
            self.commit(cache, &outcome, &touches[outcome.touches.start as usize..outcome.touches.end as usize]);
        }
        touches.clear();
        (self.settled, self.settled_touches) = (outcomes, touches);
    }

    #[inline]
    fn commit(&mut self, cache: &mut Cache, outcome: &PairResult, touches: &[Touch]) {
        let (first, distance) = (self.new_manifolds.len() as u32, outcome.recycle_distance.at_least(0.0));
        let recycling = match outcome.may_last {
            true => examine::place_of(cache.state, &cache.pairs[outcome.pair], distance),
            false => Recycling::NEVER,
        };
        let WorkerContext { new_manifolds, has_changed_class, .. } = self;
        let dropped = manifolds::update(cache, outcome.pair, touches, &recycling, new_manifolds, has_changed_class);
        let (new_manifolds, pair) = (first..self.new_manifolds.len() as u32, &mut cache.pairs[outcome.pair]);
        (pair.recycle_distance, pair.axis, pair.cache) = (outcome.recycle_distance, outcome.axis, outcome.cache);
        self.fast_pairs.extend(outcome.is_fast.then_some(outcome.pair));
        let (turn, pair) = (self.turn_of(pair), outcome.pair);
        if dropped != NONE || !new_manifolds.is_empty() {
            self.exchanges.push(Exchange { turn, pair, dropped, new_manifolds, worker: self.worker });
        }
        if outcome.wakes {
            self.notices.push(Notice { turn, pair, needs: 0, wakes: true });
        }
    }
}
