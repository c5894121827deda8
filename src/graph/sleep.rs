//! Waking bodies and putting them to sleep. `time_rest`, in `solver/bodies/store.rs`, keeps their timers.
//!
//! A kinematic body is awake only while it has a velocity, and keeps awake all that touches it.

use super::{Plan, pairs};
use crate::api::{Velocity, WorldDef};
use crate::state::{MotionState, NONE, Pair, STILL, State, Travel};

/// Wakes a body and all the dynamic bodies that it reaches through contacts and joints.
pub(crate) fn wake(state: &mut State, motion: u32) {
    let mut next = state.awake.len();
    if motion == STILL {
        return;
    }
    state.motions[motion].rest_time = 0.0;
    enlist(state, motion);
    while let Some(&woken) = state.awake.get(next) {
        next += 1;
        let body = state.motions[woken].body;
        state.for_each_collider(body, |state, collider| {
            state.for_each_pair(collider, |state, edge| {
                pairs::refresh(state, edge.item());
                let pair = &state.pairs[edge.item()];
                if pair.first_manifold != NONE {
                    enlist_dynamic(state, pair.motions[edge.other_side()]);
                }
            });
        });
        state.for_each_joint(body, |state, edge| {
            let joint = &state.joints[edge.item()];
            if joint.is_enabled {
                enlist_dynamic(state, state.bodies[joint.bodies[edge.other_side()]].active_motion());
            }
        });
    }
}

/// For a body that something else has disturbed, which matters only to a dynamic one.
#[inline]
pub(crate) fn disturb(state: &mut State, motion: u32) {
    if state.motions[motion].is_dynamic {
        wake(state, motion);
    }
}

/// Disturbs both bodies of a pair, if they touch.
pub(crate) fn wake_touching(state: &mut State, pair: u32) {
    if state.pairs[pair].first_manifold != NONE {
        state.pairs[pair].motions.into_iter().for_each(|motion| disturb(state, motion));
    }
}

/// Disturbs both bodies of a joint.
pub(crate) fn wake_joined(state: &mut State, joint: u32) {
    for body in state.joints[joint].bodies {
        disturb(state, state.bodies[body].active_motion());
    }
    state.graph_changed = true;
    state.welds_changed |= state.joints[joint].is_weld();
}

fn enlist_dynamic(state: &mut State, motion: u32) {
    if state.motions[motion].is_dynamic {
        enlist(state, motion);
    }
}

fn enlist(state: &mut State, motion: u32) {
    if state.is_awake(motion) || !state.bodies[state.motions[motion].body].is_enabled {
        return;
    }
    state.awake_slot[motion as usize] = state.awake.len() as u32;
    state.awake.push(motion);
    if state.motions[motion].was_asleep {
        state.events.stirred.push(motion);
    }
    (state.motions[motion].rest_time, state.motions[motion].box_margin) = (0.0, 0.0);
    state.graph_changed = true;
}

/// Takes one body out of the simulation, and drops the forces meant for its next step. Its pairs go idle when that
/// step sees them.
pub(crate) fn delist(state: &mut State, motion: u32) {
    let slot = std::mem::replace(&mut state.awake_slot[motion as usize], NONE);
    if slot == NONE {
        return;
    }
    state.awake.swap_remove(slot as usize);
    if let Some(&moved) = state.awake.get(slot as usize) {
        state.awake_slot[moved as usize] = slot;
    }
    // Its pairs have yet to pay for its last move.
    let Travel { last, last_turn, .. } = std::mem::take(&mut state.travel[motion as usize]);
    if last.length() + last_turn > 0.0 {
        state.for_each_collider(state.motions[motion].body, |state, collider| {
            state.for_each_pair(collider, |state, edge| {
                state.pairs[edge.item()].recycle_distance -= last.length() + last_turn
            });
        });
    }
    (state.motions[motion].force, state.motions[motion].torque) = Default::default();
    state.graph_changed = true;
}

pub(crate) fn put_to_sleep(state: &mut State, motion: u32) {
    delist(state, motion);
    state.events.stirred.push(motion);
    state.motions[motion].velocity = Velocity::default();
}

/// Puts to sleep each island whose bodies have all been at rest for long enough.
pub(crate) fn sleep_resting_islands(state: &mut State, plan: &Plan, settings: &WorldDef) {
    for island in &plan.islands {
        let motions = &plan.motions[island.motions.clone()];
        let (first, all) =
            (&state.motions[motions[0]], || motions.iter().chain(&plan.motions[island.passengers.clone()]));
        let sleeps = if first.is_dynamic {
            let is_rested = |&motion: &u32| state.motions[motion].rest_time > settings.sleep_time;
            settings.enable_sleep == 1
                && !island.is_driven
                && motions.iter().all(is_rested)
                && !all().any(|&motion| has_travelling_servo(state, motion))
        } else {
            first.velocity == Velocity::default()
        };
        if sleeps {
            all().for_each(|&motion| put_to_sleep(state, motion));
        }
    }
}

fn has_travelling_servo(state: &State, motion: u32) -> bool {
    let mut joints = state.joints_of(state.motions[motion].body).map(|edge| &state.joints[edge.item()]);
    joints.any(|joint| {
        let acts = joint.is_enabled && joint.bodies.iter().all(|&body| state.bodies[body].is_enabled);
        acts && joint.controls != NONE && state.controls[joint.controls].is_travelling
    })
}

/// Puts a dynamic body to sleep with all that are joined to it, since a joint cannot be half asleep. It does
/// nothing if one that may not sleep, or a moving kinematic one, is among them.
pub(crate) fn put_jointed_bodies_to_sleep(state: &mut State, motion: u32) {
    let (mut assembly, mut seen) = (vec![motion], std::collections::BTreeSet::from([motion]));
    while let Some(member) = assembly.pop() {
        for edge in state.joints_of(state.motions[member].body) {
            let other = state.bodies[state.joints[edge.item()].bodies[edge.other_side()]].active_motion();
            if state.joints[edge.item()].is_enabled && state.is_awake(other) && seen.insert(other) {
                assembly.push(other);
            }
        }
    }
    let may_sleep = |motion: &MotionState| match motion.is_dynamic {
        true => motion.settings.allow_sleep,
        false => motion.velocity == Velocity::default(),
    };
    if !seen.iter().all(|&member| may_sleep(&state.motions[member])) {
        return;
    }
    for member in seen {
        put_to_sleep(state, member);
        state.for_each_collider(state.motions[member].body, |state, collider| {
            state.for_each_pair(collider, |state, edge| leave_to_sleep(state, edge.item()));
        });
    }
}

fn leave_to_sleep(state: &mut State, pair: u32) {
    let Pair { motions, first_manifold, recycle_distance, .. } = state.pairs[pair];
    // A body that was just moved would be woken as it lost the contacts of its old place. Those bear nothing now.
    if recycle_distance == Pair::STALE && state.manifolds_of(pair).all(|it| state.manifolds[it].loaded_points() == 0) {
        pairs::remove_manifolds(state, motions, first_manifold);
        state.pairs[pair].first_manifold = NONE;
    }
    // Its last step may have been a long one, and its pairs will now never be charged for it.
    state.pairs[pair].overdraw();
}
