//! Takes back the overlaps that a violent step has left in an island that was solved directly.
//!
//! The solver meets every contact that it is given, but those were found before the step. A body that is struck may
//! reach one that had no contact with it, and two that tumble over each other bring new corners down. So such pairs
//! are collided again where they ended, and moved apart. No velocity changes.

use crate::api::ContactFilter;
use crate::broad::BroadPhase;
use crate::collide::{Collision, PairCache, Placed, Request};
use crate::graph::{Direct, Plan, pairs};
use crate::math::{Real, Vec3};
use crate::narrow::{self, Meeting};
use crate::state::{IS_SENSOR, MotionState, State};

/// A pair is collided again if it moved by this share of its thinner body's inner radius.
const VIOLENT: f32 = 0.08;
/// An overlap deeper than the first share of that radius is cut to the second.
const NOTICED: f32 = 0.016;
const LEFT: f32 = 0.008;
/// Separating two bodies may press them on others, which are separated in the next round.
const ROUNDS: usize = 4;

/// Scratch memory.
#[derive(Default)]
pub(crate) struct Depenetration {
    /// The motion states that were shifted, for the caller to predict again. Some may repeat.
    pub shifted: Vec<u32>,
    waiting: Vec<u32>,
    /// Whether the second is fixed, and then two colliders.
    near: Vec<(bool, [u32; 2])>,
    collision: Collision,
}

impl Depenetration {
    pub fn separate(&mut self, state: &mut State, broad: &BroadPhase, filter: Option<&ContactFilter>, plan: &Plan) {
        self.shifted.clear();
        self.waiting.clear();
        for island in plan.islands.iter().filter(|island| island.effort.direct == Direct::All) {
            let is_fast = |motion: &&u32| {
                let travel = &state.travel[**motion as usize];
                2.0 * (travel.last.length() + travel.last_turn) > VIOLENT * state.motions[**motion].inner_radius
            };
            self.waiting.extend(
                plan.motions[island.motions.clone()].iter().filter(|&&motion| can_shift(state, motion)).filter(is_fast),
            );
        }
        for round in 0..ROUNDS {
            self.find_near(state, broad, round == 0);
            let first = self.shifted.len();
            for index in 0..self.near.len() {
                self.separate_pair(state, filter, self.near[index].1);
            }
            self.waiting.clear();
            self.waiting.extend(&self.shifted[first..]);
        }
    }

    /// In an order that gives fixed bodies the last word.
    fn find_near(&mut self, state: &State, broad: &BroadPhase, must_be_violent: bool) {
        self.near.clear();
        for own in self.waiting.iter().flat_map(|&motion| state.colliders_of(state.motions[motion].body)) {
            let (record, pose) = (&state.colliders[own], state.collider_pose(own));
            if !record.is_present {
                continue;
            }
            broad.overlaps(
                &record.shape().bounds(pose.rotation).placed_at(pose.position),
                record.settings.mask,
                |other| {
                    let motions = motions_of(state, [own, other]);
                    if !must_be_violent || relative_travel(state, motions) > VIOLENT * thinner(state, [own, other]) {
                        self.near.push((!can_shift(state, motions[1]), [own.min(other), own.max(other)]));
                    }
                    true
                },
            );
        }
        self.near.sort_unstable();
        self.near.dedup();
    }

    fn separate_pair(&mut self, state: &mut State, filter: Option<&ContactFilter>, colliders: [u32; 2]) {
        let Some((colliders, kind)) = state.pairing(colliders) else { return };
        if kind == IS_SENSOR || state.is_muted(colliders) {
            return;
        }
        let (poses, radius) = (colliders.map(|collider| state.collider_pose(collider)), thinner(state, colliders));
        let [a, b] = [0, 1].map(|side| Placed::new(state.colliders[colliders[side]].shape(), poses[side].rotation));
        let mut cache = state.pair_of(colliders).map_or(PairCache::default(), |pair| state.pairs[pair].cache);
        self.collision.collide(
            a,
            b,
            (poses[1].position - poses[0].position).to_f32(),
            &Request::within(0.0),
            &mut cache,
        );
        let deepest = self.collision.patches.iter().min_by(|a, b| a.deepest().total_cmp(&b.deepest()));
        let Some(patch) = deepest.filter(|patch| patch.deepest() < -NOTICED * radius) else { return };
        let meeting = Meeting {
            colliders,
            materials: patch.materials,
            position: poses[1].position + patch.points()[0].position.to_f64(),
            normal: patch.normal,
            gap: patch.deepest(),
            is_from_outside: false,
        };
        if narrow::judge(state, &meeting, filter).is_none() {
            return;
        }
        // Whatever is more than the step could have caused is left to the solver, which takes its time.
        let motions = motions_of(state, colliders);
        let travelled = motions.map(|motion| state.travel[motion as usize]).map(|it| it.last.length() + it.last_turn);
        let distance = (-patch.deepest() - LEFT * radius).at_most(travelled[0] + travelled[1]);
        // Nothing sweeps the shift, so it must be too short to pass through anything.
        let distance = distance.at_most(super::SAFE_SHARE * radius);
        let yields = motions
            .map(|motion| if can_shift(state, motion) { state.motions[motion].inertia.inverse_mass } else { 0.0 });
        let push = patch.normal * (distance * (yields[0] + yields[1]).inverse_or_zero());
        for (motion, by) in motions.into_iter().zip([push * -yields[0], push * yields[1]]) {
            if by != Vec3::ZERO {
                shift(state, motion, by);
                self.shifted.push(motion);
            }
        }
    }
}

fn motions_of(state: &State, colliders: [u32; 2]) -> [u32; 2] {
    colliders.map(|collider| state.bodies[state.colliders[collider].body].active_motion())
}

/// The farthest that a point of one moved against the other in the last step.
fn relative_travel(state: &State, motions: [u32; 2]) -> f32 {
    let [a, b] = motions.map(|motion| &state.travel[motion as usize]);
    (a.last - b.last).length() + a.last_turn + b.last_turn
}

/// The lesser inner radius. Triangles have none, and do not count.
fn thinner(state: &State, colliders: [u32; 2]) -> f32 {
    let radii = colliders.map(|collider| state.colliders[collider].shape().inner_radius());
    radii.into_iter().filter(|&radius| radius > 0.0).fold(f32::MAX, f32::at_most)
}

/// A shift would tear a joint or break a lock.
fn can_shift(state: &State, index: u32) -> bool {
    let MotionState { is_dynamic, body, is_character, settings, .. } = &state.motions[index];
    *is_dynamic && !is_character && !state.is_jointed(*body) && settings.locked_axes == 0 && state.is_awake(index)
}

fn shift(state: &mut State, motion: u32, by: Vec3) {
    let body = state.motions[motion].body;
    state.bodies[body].pose.position += by.to_f64();
    state.travel[motion as usize].last += by;
    state.for_each_collider(body, |state, collider| {
        state.for_each_pair(collider, |state, edge| pairs::refresh(state, edge.item()));
    });
}
