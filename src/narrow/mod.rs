//! Keeps the manifolds of the active pairs up to date, and collides as few of them as it can.

mod case;
mod context;
mod examine;
mod manifolds;
#[allow(unsafe_code)]
mod parallel;
mod seams;
mod surfaces;
mod triage;
mod watch;

pub(crate) use surfaces::{Meeting, judge};
pub(crate) use watch::{TOUCHING, Watch, children_at, report_sleep, senses};

use crate::api::ContactFilter;
use crate::broad::BroadPhase;
use crate::graph::{pairs, sleep};
use crate::jobs::ThreadPool;
use crate::math::Real;
use crate::simd::Simd;
use crate::state::{NONE, State};
use context::{Exchange, Notice, WorkerContext};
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

/// How near a shape with this inner radius must be to another for a step to look at them, when both are at rest. `fall`
/// is a step of free fall.
#[inline]
pub(crate) fn margin(inner_radius: f32, fall: f32) -> f32 {
    (MARGIN_SHARE * inner_radius).at_most(MARGIN) + fall
}

/// What a step tells the narrow phase.
#[derive(Clone, Copy)]
pub(crate) struct StepInput<'a> {
    /// Seconds.
    pub step: f32,
    pub substeps: u32,
    /// How far a body at rest can fall in a step.
    pub fall: f32,
    /// How many steps ahead a contact holds a body back. A relaxing iteration looks one substep past the end.
    pub horizon: f32,
    pub filter: Option<&'a ContactFilter>,
    pub simd: Simd,
    /// How many of the active pairs were so before this step.
    pub old_pairs: usize,
}

impl StepInput<'_> {
    fn is_crowded(&self) -> bool {
        self.old_pairs > CROWD
    }
}

#[derive(Default)]
pub(crate) struct NarrowPhase {
    /// By worker.
    contexts: Vec<WorkerContext>,
    exchanges: Vec<Exchange>,
    notices: Vec<Notice>,
    /// Pairs that leave the active list once all have been seen.
    separated: Vec<u32>,
    idle: Vec<u32>,
    /// The pairs that the step could take right through each other, should their contacts fail. In no set order.
    pub fast_pairs: Vec<u32>,
    /// How many triangles and children the last step looked at. Each takes about as long as a pair.
    pub pieces: usize,
}

impl NarrowPhase {
    pub fn update(&mut self, state: &mut State, broad: &BroadPhase, input: &StepInput, pool: &ThreadPool) {
        pool.grow_scratch(&mut self.contexts, WorkerContext::default);
        for (worker, context) in self.contexts.iter_mut().enumerate() {
            (context.worker, context.old_pairs) = (worker as u8, input.old_pairs);
        }
        let mut first = 0;
        // Waking a body appends its pairs, which then get rounds of their own.
        while first < state.active_pairs.len() {
            let end = state.active_pairs.len().min(first.max(input.old_pairs) + NEW_PAIRS_A_ROUND);
            parallel::for_active_pairs(state, pool, &mut self.contexts, first..end, |context, cache, slots| {
                context.look_at(cache.state, broad, cache, slots, input);
            });
            self.exchange_manifolds(state);
            // Where a round ends depends on all islands, and so must not decide what wakes first.
            if end == state.active_pairs.len() {
                self.heed_notices(state);
            }
            first = end;
        }
        self.resolve_seams(state, input, pool);
        self.pieces = self.contexts.iter_mut().map(WorkerContext::take_pieces).sum();
        self.fast_pairs.clear();
        self.contexts.iter_mut().for_each(|context| self.fast_pairs.append(&mut context.fast_pairs));
        pairs::destroy_all(state, &self.separated);
        self.separated.clear();
        for pair in self.idle.drain(..) {
            if !state.pairs[pair].motions.iter().any(|&motion| state.is_awake(motion)) {
                pairs::deactivate(state, pair);
            }
        }
    }

    fn exchange_manifolds(&mut self, state: &mut State) {
        for context in &mut self.contexts {
            self.exchanges.append(&mut context.exchanges);
            state.contacts_changed |= take(&mut context.has_changed_class);
        }
        self.exchanges.sort_unstable_by_key(|exchange| exchange.turn);
        for (index, edit) in self.exchanges.iter().enumerate() {
            manifolds::fetch_for_exchange(state, &self.exchanges[index..]);
            let new_manifolds = edit.new_manifolds.start as usize..edit.new_manifolds.end as usize;
            let new_manifolds = &self.contexts[usize::from(edit.worker)].new_manifolds[new_manifolds];
            manifolds::exchange(state, edit.pair, edit.dropped, new_manifolds);
        }
        self.exchanges.clear();
        self.contexts.iter_mut().for_each(|context| context.new_manifolds.clear());
    }

    fn heed_notices(&mut self, state: &mut State) {
        self.contexts.iter_mut().for_each(|context| self.notices.append(&mut context.notices));
        self.notices.sort_unstable_by_key(|notice| (notice.turn, notice.needs));
        for Notice { pair, needs, wakes, .. } in self.notices.drain(..) {
            if wakes {
                sleep::wake_touching(state, pair);
            }
            if needs & triage::DESTROYING != 0 {
                self.separated.push(pair);
            } else if needs & triage::WAKING != 0 {
                let motions = state.pairs[pair].motions;
                match motions.map(|motion| state.is_awake(motion)) {
                    [false, false] => self.idle.push(pair),
                    [first, second] if first != second && state.pairs[pair].first_manifold != NONE => {
                        sleep::disturb(state, motions[usize::from(first)]);
                    }
                    _ => {}
                }
            }
        }
    }

    fn resolve_seams(&mut self, state: &mut State, input: &StepInput, pool: &ThreadPool) {
        let (mut waiting, mut touches) =
            (take(&mut self.contexts[0].at_seams), take(&mut self.contexts[0].seam_touches));
        for context in &mut self.contexts[1..] {
            let first = touches.len() as u32;
            touches.append(&mut context.seam_touches);
            waiting.extend(context.at_seams.drain(..).map(|mut moved| {
                moved.outcome.touches = first + moved.outcome.touches.start..first + moved.outcome.touches.end;
                moved
            }));
        }
        if !waiting.is_empty() {
            waiting.sort_unstable_by_key(|waiting| (waiting.footing, waiting.colliders));
            // A block takes the whole of each footing that starts in it.
            pool.for_chunks_with(
                &mut self.contexts,
                0..waiting.len(),
                pool.grain(waiting.len(), SEAM_GRAIN),
                |context, _, _, range| {
                    let is_start = |index: &usize| *index == 0 || waiting[index - 1].footing != waiting[*index].footing;
                    for rest in range.filter(is_start).map(|start| &waiting[start..]) {
                        let count = rest.iter().take_while(|other| other.footing == rest[0].footing).count();
                        context.hide_seams(state, input, &rest[..count], &touches);
                    }
                },
            );
            parallel::commit_settled(state, pool, &mut self.contexts);
            self.exchange_manifolds(state);
            self.heed_notices(state);
        }
        waiting.clear();
        touches.clear();
        (self.contexts[0].at_seams, self.contexts[0].seam_touches) = (waiting, touches);
    }
}
