//! Finds the pairs that may have met a false edge, where separate colliders of one ground meet.
//!
//! Each is collided again with the others' contacts for floors, and `collide` hides the edge as it does within one
//! shape.

use super::StepInput;
use super::examine::{Examiner, PairResult, floor_of};
use super::manifolds::Touch;
use crate::collide::{Floor, PairCache, Request};
use crate::math::{Real, Vec3};
use crate::state::{Levers, NONE, Pair, STILL, State};

/// The square of the distance between two normals that are the same to rounding.
const LEVEL: f32 = 1e-9;
/// The cosine between normals that push against each other.
const OPPOSED: f32 = -0.99;
/// A collider on dynamic ground looks through this many of its pairs for that ground's.
const MOST_SEARCHED: usize = 64;

/// A collider, and the motion state of a ground that it may touch several colliders of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Footing {
    collider: u32,
    ground: u32,
}

/// An outcome that waits until all else that its collider touches of the ground is known.
pub(super) struct Waiting {
    pub footing: Footing,
    pub colliders: [u32; 2],
    pub outcome: PairResult,
}

/// A patch or a manifold, from the ground to the collider.
#[derive(Clone, Copy)]
struct Support {
    pair: u32,
    floor: Floor,
    /// How far along the normal the collider's lowest point is from its centre of mass.
    bottom: f32,
    /// Whether the collider is running into it.
    is_ahead: bool,
}

/// Nothing if the pair can have no seam beside it.
#[inline]
pub(super) fn footing(state: &State, pair: &Pair) -> Option<Footing> {
    let [first, second] = [&state.motions[pair.motions[0]], &state.motions[pair.motions[1]]];
    if !first.is_dynamic {
        let has_others = state.colliders[pair.colliders[1]].fixed_pairs > 1 && state.is_awake(pair.motions[1]);
        return has_others.then_some(Footing { collider: pair.colliders[1], ground: pair.motions[0] });
    }
    // The side of several colliders is the ground, and of two such the one that reaches further.
    let extent = |side: usize| {
        let (motion, collider) = ([first, second][side], &state.colliders[pair.colliders[side]]);
        let is_alone = collider.next & collider.previous == NONE;
        if motion.assembly != STILL {
            f32::MAX
        } else if is_alone {
            0.0
        } else {
            motion.reach
        }
    };
    let extents = [extent(0), extent(1)];
    let side = usize::from(extents[1] > extents[0]);
    let ground = Some([first, second][side].assembly).filter(|&root| root != STILL).unwrap_or(pair.motions[side]);
    // A sleeper is woken by its contact, which cannot wait.
    (extents[side] > 0.0 && pair.motions.iter().all(|&motion| state.is_awake(motion)))
        .then_some(Footing { collider: pair.colliders[1 - side], ground })
}

#[derive(Default)]
pub(super) struct Seams {
    supports: Vec<Support>,
    floors: Vec<Floor>,
    /// Places among those waiting, each after whether the collider is running into it and its deepest gap.
    order: Vec<(bool, f32, usize)>,
}

impl Seams {
    /// Takes the fresh outcomes of one footing, in order of their colliders, and gives `settle` each as it finally is.
    pub fn hide(
        &mut self,
        (state, input): (&State, &StepInput),
        waiting: &[Waiting],
        touches: &[Touch],
        examiner: &mut Examiner,
        mut settle: impl FnMut(&PairResult, &[Touch]),
    ) {
        let own_touches = |outcome: &PairResult| &touches[outcome.touches.start as usize..outcome.touches.end as usize];
        let footing = waiting[0].footing;
        self.supports.clear();
        self.order.clear();
        for (index, Waiting { outcome, .. }) in waiting.iter().enumerate() {
            self.add_supports(state, footing, outcome.pair, own_touches(outcome));
            let deepest =
                own_touches(outcome).iter().fold(f32::MAX, |least, touch| touch.patch.deepest().at_most(least));
            let is_ahead = own_touches(outcome).iter().any(|touch| is_ahead(state, outcome.pair, touch.patch.normal));
            self.order.push((is_ahead, deepest, index));
        }
        self.add_reused(state, waiting);
        // Those in the way go first, so that a false edge is never taken for a floor. Then the shallowest, so that of
        // two which hide each other the deeper stays.
        self.order.sort_unstable_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(a.2.cmp(&b.2)));
        for place in 0..self.order.len() {
            let outcome = &waiting[self.order[place].2].outcome;
            let (index, pair) = (outcome.pair, &state.pairs[outcome.pair]);
            if !own_touches(outcome).iter().any(|touch| self.may_hide(state, footing, index, touch)) {
                settle(outcome, own_touches(outcome));
                continue;
            }
            self.supports.retain(|support| support.pair != index);
            // One in the way may be a false edge that has yet to have its turn, and must not hide what a floor would.
            self.supports.sort_unstable_by(|a, b| {
                let order =
                    |it: &Support| (state.pairs[it.pair].colliders, it.floor.normal.to_array().map(f32::to_bits));
                a.is_ahead
                    .cmp(&b.is_ahead)
                    .then(a.floor.gap.total_cmp(&b.floor.gap))
                    .then_with(|| order(a).cmp(&order(b)))
            });
            let sign = if pair.colliders[1] == footing.collider { 1.0 } else { -1.0 };
            self.floors.clear();
            self.floors.extend(self.supports.iter().map(|it| Floor { normal: it.floor.normal * sign, ..it.floor }));
            examiner.recall(state.manifolds_of(index).map(|manifold| &state.manifolds[manifold]));
            let again = examiner.examine(state, (index, pair), &self.floors, input);
            self.add_supports(state, footing, index, &examiner.touches);
            // A hidden edge may come into view with any motion, and must not be remembered as the side of an overlap.
            let recycle_distance = again.recycle_distance.at_most(outcome.recycle_distance).negative_part();
            settle(
                &PairResult { recycle_distance, axis: Vec3::ZERO, cache: PairCache::default(), ..again },
                &examiner.touches,
            );
            examiner.touches.clear();
        }
    }

    fn add_supports(&mut self, state: &State, footing: Footing, pair: u32, touches: &[Touch]) {
        for touch in touches {
            let (normal, deepest) = (touch.patch.normal, touch.deepest());
            let levers = [touch.apart + deepest.position - normal * deepest.gap, deepest.position];
            self.supports.push(Support::new(state, footing, pair, Floor { normal, gap: deepest.gap }, levers));
        }
    }

    /// Adds the manifolds of the footing's other pairs.
    fn add_reused(&mut self, state: &State, waiting: &[Waiting]) {
        let (own, record) = (waiting[0].footing, &state.colliders[waiting[0].footing.collider]);
        // Pairs with bodies that are not dynamic lead the list.
        let count = if state.motions[own.ground].is_dynamic { MOST_SEARCHED } else { record.fixed_pairs.into() };
        for pair in state.pairs.edges(record.first_pair).take(count).map(|edge| edge.item()) {
            let is_fresh = || waiting.binary_search_by_key(&state.pairs[pair].colliders, |it| it.colliders).is_ok();
            if state.pairs[pair].first_manifold == NONE || footing(state, &state.pairs[pair]) != Some(own) || is_fresh()
            {
                continue;
            }
            for manifold in state.manifolds_of(pair).map(|manifold| &state.manifolds[manifold]) {
                let floor = floor_of(manifold);
                self.supports.push(Support::new(state, own, pair, floor, Levers::from(manifold.levers.0).0));
            }
        }
    }

    /// Whether all of a touch is at the level of another pair's floor, and has another normal.
    fn may_hide(&self, state: &State, footing: Footing, pair: u32, touch: &Touch) -> bool {
        let (record, normal) = (&state.pairs[pair], touch.patch.normal);
        let (outward, origin) =
            if record.colliders[1] == footing.collider { (normal, Vec3::ZERO) } else { (-normal, touch.apart) };
        let [a, b] = record.motions.map(|motion| &state.travel[motion as usize]);
        let turn = a.next_turn + b.next_turn;
        let tolerance = 2.0 * Request::flush((a.next - b.next).length() + turn);
        self.supports.iter().any(|&Support { pair: other, floor, bottom, .. }| {
            // What pushes the other way is no seam, however deep a floor says that the collider has sunk.
            let sunk = if floor.normal.dot(outward) < OPPOSED { 0.0 } else { -floor.gap.negative_part() };
            let level = bottom + sunk + tolerance;
            other != pair
                && (floor.normal - outward).length_squared() > LEVEL
                && touch.patch.points().iter().all(|point| {
                    let height = (origin + point.position).dot(floor.normal);
                    height.at_most(height - normal.dot(floor.normal) * point.gap) <= level
                })
        })
    }
}

impl Support {
    /// `floor` and `levers` are in the pair's own order.
    fn new(state: &State, footing: Footing, pair: u32, floor: Floor, levers: [Vec3; 2]) -> Self {
        let side = usize::from(state.pairs[pair].colliders[1] == footing.collider);
        let normal = if side == 1 { floor.normal } else { -floor.normal };
        let is_ahead = is_ahead(state, pair, floor.normal);
        Support { pair, floor: Floor { normal, ..floor }, bottom: levers[side].dot(normal), is_ahead }
    }
}

/// Whether a pair is closing along a normal, in its own order.
fn is_ahead(state: &State, pair: u32, normal: Vec3) -> bool {
    let [a, b] = state.pairs[pair].motions.map(|motion| state.travel[motion as usize].next);
    (a - b).dot(normal) > Request::flush((a - b).length())
}
