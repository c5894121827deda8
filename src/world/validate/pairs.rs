//! The invariants of pairs and their manifolds.

use super::bodies::is_half_asleep;
use super::{Check, checked_edges};
use crate::broad::BroadPhase;
use crate::collide::{Collision, PairCache, Placed, Request};
use crate::graph::crowds;
use crate::jobs::ThreadPool;
use crate::state::{IS_SENSOR, Kind, MAX_POINTS, NONE, Pair, State};
use std::collections::BTreeMap;

pub(super) fn check_pairs(state: &State) -> Check {
    let (pairs, mut sides) = (state.pairs.live(), 0);
    for collider in state.colliders.indices() {
        let mut fixed_pairs = 0;
        for edge in checked_edges(&state.pairs, state.colliders[collider].first_pair)? {
            fixed_pairs +=
                u32::from(edge.side() == 1 && !state.motions[state.pairs[edge.item()].motions[0]].is_dynamic);
            ensure!(state.pairs[edge.item()].colliders[edge.side()] == collider, edge);
            sides += 1;
        }
        ensure!(state.colliders[collider].fixed_pairs == fixed_pairs as u16, collider);
    }
    ensure!(sides == 2 * pairs.len());

    let (mut manifolds, mut active, mut contacts) = (Vec::new(), 0, 0);
    for pair in pairs {
        let record = &state.pairs[pair];
        let bodies = record.colliders.map(|collider| &state.bodies[state.colliders[collider].body]);
        ensure!(record.motions == bodies.map(|body| body.active_motion()), pair);
        ensure!(may_collide(state, record.colliders), pair);
        ensure!(state.pairing(record.colliders).map(|pairing| pairing.0) == Some(record.colliders), pair);
        let is_active = record.active_slot != NONE;
        ensure!(!is_active || state.active_pairs.get(record.active_slot as usize) == Some(&pair), pair);
        ensure!(is_active || !record.motions.iter().any(|&motion| state.is_awake(motion)), pair);
        active += usize::from(is_active);

        if record.first_manifold != NONE {
            ensure!(state.events.note(pair) & IS_SENSOR == 0, pair);
            // Only putting a body to sleep by hand splits an island, and then the next step looks again.
            ensure!(!is_half_asleep(state, record.motions) || record.recycle_distance < 0.0, pair);
            ensure!(record.recycle_distance != Pair::MUTED && bodies[1].kind == Kind::Dynamic, pair);
        }
        for manifold in state.manifolds_of(pair).take(state.manifolds.len() + 1) {
            let own = &state.manifolds[manifold];
            ensure!((1..=MAX_POINTS).contains(&own.count.into()), manifold);
            let listed = state.contacts.get(own.contact_slot as usize).copied();
            ensure!(listed == is_active.then(|| own.contact(manifold, record.motions)), manifold);
            contacts += usize::from(is_active);
            manifolds.push(manifold);
        }
    }
    manifolds.sort_unstable();
    ensure!(manifolds == state.manifolds.live());
    ensure!((active, contacts) == (state.active_pairs.len(), state.contacts.len()));
    Ok(())
}

/// A collider for which the broad phase seeks no pairs must be waiting for its turn in a crowd.
pub(in crate::world) fn check_held_back(state: &State, broad: &BroadPhase) -> Check {
    let mut waiting = state.waiting.clone();
    waiting.sort_unstable();
    for collider in state.colliders.indices().filter(|&collider| state.colliders[collider].is_present) {
        let waits = || crowds::is_waiting(state, broad, collider) && waiting.binary_search(&collider).is_ok();
        ensure!(broad.mask(collider) == state.colliders[collider].pairing_mask() || waits(), collider);
    }
    Ok(())
}

pub(super) fn check_recycle_distances(state: &State) -> Check {
    for pair in state.pairs.live() {
        let record = &state.pairs[pair];
        let is_apart = record.first_manifold == NONE && record.active_slot != NONE;
        ensure!(!is_apart || is_as_far_apart_as_recorded(state, record), pair);
        for manifold in state.manifolds_of(pair) {
            ensure!(state.manifolds[manifold].points.0.iter().all(|number| number.is_finite()), manifold);
        }
    }
    Ok(())
}

/// Whether two convex shapes are at least as far apart as their pair believes.
fn is_as_far_apart_as_recorded(state: &State, pair: &Pair) -> bool {
    const ROUNDING: f32 = 1e-3;
    let [a, b] = pair.motions.map(|motion| &state.travel[motion as usize]);
    let clearance = pair.recycle_distance - (a.last - b.last).length() - a.last_turn - b.last_turn - ROUNDING;
    let shapes = pair.colliders.map(|collider| state.colliders[collider].shape());
    if !(0.0..1e3).contains(&clearance) || shapes.iter().any(|shape| shape.convex().is_none()) {
        return true;
    }
    let poses = pair.colliders.map(|collider| state.collider_pose(collider));
    let [first, second] = [0, 1].map(|side| Placed::new(shapes[side], poses[side].rotation));
    let mut collision = Collision::default();
    collision.collide(
        first,
        second,
        (poses[1].position - poses[0].position).to_f32(),
        &Request::within(clearance),
        &mut PairCache::default(),
    );
    collision.patches.is_empty()
}

/// After the next step's search, there must be exactly one pair for each two boxes that overlap and may collide.
pub(super) fn check_against_broad_phase(state: &State, broad: &BroadPhase) -> Check {
    let (mut broad, mut found) = (broad.clone(), Vec::new());
    broad.find_new_pairs(&mut found, &ThreadPool::default());
    found.retain(|&colliders| may_collide(state, colliders));
    for pair in state.pairs.live() {
        let Pair { colliders: [a, b], active_slot, .. } = state.pairs[pair];
        if broad.overlap(a, b) {
            found.push([a.min(b), a.max(b)]);
        } else {
            ensure!(active_slot != NONE && (broad.has_moved(a) || broad.has_moved(b)), pair);
        }
    }

    let waits = |collider| crowds::is_waiting(state, &broad, collider) && state.waiting.contains(&collider);
    let mut counts = BTreeMap::new();
    found.into_iter().for_each(|colliders| *counts.entry(colliders).or_insert(0) += 1);
    let present: Vec<_> = state.colliders.indices().filter(|&collider| state.colliders[collider].is_present).collect();
    for (index, &b) in present.iter().enumerate() {
        for &a in present[..index].iter().filter(|&&a| broad.overlap(a, b) && may_collide(state, [a, b])) {
            let count = counts.remove(&[a, b]);
            ensure!(count == Some(1) || count.is_none() && (waits(a) || waits(b)), a, b);
        }
    }
    ensure!(counts.is_empty(), counts);
    Ok(())
}

fn may_collide(state: &State, colliders: [u32; 2]) -> bool {
    let [a, b] = colliders.map(|collider| &state.colliders[collider]);
    a.is_present && b.is_present && state.pairing(colliders).is_some()
}
