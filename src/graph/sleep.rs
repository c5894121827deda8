//! Waking bodies and putting them to sleep.
//!
//! A kinematic body is awake only while it has a velocity, and keeps awake all that touches it.

use super::{Plan, pairs};
use crate::api::{Velocity, WorldDef};
use crate::state::{Mover, NONE, STILL, State, Travel};

/// Wakes a body and all the dynamic bodies that it reaches through contacts and joints.
pub(crate) fn wake(state: &mut State, mover: u32) {
    let mut next = state.awake.len();
    if mover == STILL {
        return;
    }
    state.movers[mover].rest_time = 0.0;
    enlist(state, mover);
    while let Some(&woken) = state.awake.get(next) {
        next += 1;
        let body = state.movers[woken].body;
        state.for_each_collider(body, |state, collider| {
            state.for_each_pair(collider, |state, edge| {
                pairs::refresh(state, edge.item());
                let pair = &state.pairs[edge.item()];
                if pair.first_manifold != NONE {
                    enlist_dynamic(state, pair.movers[edge.other_side()]);
                }
            });
        });
        state.for_each_joint(body, |state, edge| {
            let joint = &state.joints[edge.item()];
            if joint.is_enabled {
                enlist_dynamic(state, state.bodies[joint.bodies[edge.other_side()]].moving_part());
            }
        });
    }
}

/// For a body that something else has disturbed, which matters only to a dynamic one.
#[inline]
pub(crate) fn disturb(state: &mut State, mover: u32) {
    if state.movers[mover].is_dynamic {
        wake(state, mover);
    }
}

/// Disturbs both bodies of a pair, if they touch.
pub(crate) fn wake_touching(state: &mut State, pair: u32) {
    if state.pairs[pair].first_manifold != NONE {
        state.pairs[pair].movers.into_iter().for_each(|mover| disturb(state, mover));
    }
}

/// Disturbs both bodies of a joint.
pub(crate) fn wake_joined(state: &mut State, joint: u32) {
    for body in state.joints[joint].bodies {
        disturb(state, state.bodies[body].moving_part());
    }
    state.graph_changed = true;
    state.welds_changed |= state.joints[joint].is_weld();
}

fn enlist_dynamic(state: &mut State, mover: u32) {
    if state.movers[mover].is_dynamic {
        enlist(state, mover);
    }
}

fn enlist(state: &mut State, mover: u32) {
    if state.is_awake(mover) || !state.bodies[state.movers[mover].body].is_enabled {
        return;
    }
    state.awake_slot[mover as usize] = state.awake.len() as u32;
    state.awake.push(mover);
    if state.movers[mover].was_asleep {
        state.events.stirred.push(mover);
    }
    (state.movers[mover].rest_time, state.movers[mover].box_room) = (0.0, 0.0);
    state.graph_changed = true;
}

/// Takes one body out of the simulation, and drops the forces meant for its next step. Its pairs go idle when that
/// step sees them.
pub(crate) fn delist(state: &mut State, mover: u32) {
    let slot = std::mem::replace(&mut state.awake_slot[mover as usize], NONE);
    if slot == NONE {
        return;
    }
    state.awake.swap_remove(slot as usize);
    if let Some(&moved) = state.awake.get(slot as usize) {
        state.awake_slot[moved as usize] = slot;
    }
    // Its pairs have yet to pay for its last move.
    let Travel { last, last_turn, .. } = std::mem::take(&mut state.travel[mover as usize]);
    if last.length() + last_turn > 0.0 {
        state.for_each_collider(state.movers[mover].body, |state, collider| {
            state.for_each_pair(collider, |state, edge| state.pairs[edge.item()].slack -= last.length() + last_turn);
        });
    }
    (state.movers[mover].force, state.movers[mover].torque) = Default::default();
    state.graph_changed = true;
}

pub(crate) fn put_to_sleep(state: &mut State, mover: u32) {
    delist(state, mover);
    state.events.stirred.push(mover);
    state.movers[mover].velocity = Velocity::default();
}

/// Puts to sleep each island whose bodies have all been at rest for long enough.
pub(crate) fn sleep_resting_islands(state: &mut State, plan: &Plan, settings: &WorldDef) {
    for island in &plan.islands {
        let movers = &plan.movers[island.movers.clone()];
        let (first, all) = (&state.movers[movers[0]], || movers.iter().chain(&plan.movers[island.passengers.clone()]));
        let sleeps = if first.is_dynamic {
            let is_rested = |&mover: &u32| state.movers[mover].rest_time > settings.sleep_time;
            settings.enable_sleep == 1
                && !island.is_driven
                && movers.iter().all(is_rested)
                && !all().any(|&mover| has_travelling_servo(state, mover))
        } else {
            first.velocity == Velocity::default()
        };
        if sleeps {
            all().for_each(|&mover| put_to_sleep(state, mover));
        }
    }
}

fn has_travelling_servo(state: &State, mover: u32) -> bool {
    let mut joints = state.joints_of(state.movers[mover].body).map(|edge| &state.joints[edge.item()]);
    joints.any(|joint| {
        let acts = joint.is_enabled && joint.bodies.iter().all(|&body| state.bodies[body].is_enabled);
        acts && joint.controls != NONE && state.controls[joint.controls].is_travelling
    })
}

/// Puts a dynamic body to sleep with all that are joined to it, since a joint cannot be half asleep. It does
/// nothing if one that may not sleep, or a moving kinematic one, is among them.
pub(crate) fn put_assembly_to_sleep(state: &mut State, mover: u32) {
    let (mut assembly, mut seen) = (vec![mover], std::collections::BTreeSet::from([mover]));
    while let Some(member) = assembly.pop() {
        for edge in state.joints_of(state.movers[member].body) {
            let other = state.bodies[state.joints[edge.item()].bodies[edge.other_side()]].moving_part();
            if state.joints[edge.item()].is_enabled && state.is_awake(other) && seen.insert(other) {
                assembly.push(other);
            }
        }
    }
    let may_sleep = |mover: &Mover| match mover.is_dynamic {
        true => mover.settings.allow_sleep,
        false => mover.velocity == Velocity::default(),
    };
    if !seen.iter().all(|&member| may_sleep(&state.movers[member])) {
        return;
    }
    for member in seen {
        put_to_sleep(state, member);
        // Its last step may have been a long one, and its pairs will now never be charged for it.
        state.for_each_collider(state.movers[member].body, |state, collider| {
            state.for_each_pair(collider, |state, edge| state.pairs[edge.item()].overdraw());
        });
    }
}
