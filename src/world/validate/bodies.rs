//! The invariants of bodies, colliders and joints.

use super::{Check, checked_edges};
use crate::api::Velocity;
use crate::broad::BroadPhase;
use crate::graph::colours::{OVERFLOW, joint_motions};
use crate::math::Aabb;
use crate::state::{Kind, NONE, STILL, State, WORLD_BODY};

pub(super) fn check_bodies(state: &State) -> Check {
    ensure!(state.bodies.indices().eq(state.bodies.live().into_iter().filter(|&body| body != WORLD_BODY)));
    let mut motions = vec![STILL];
    for body in state.bodies.indices() {
        let record = &state.bodies[body];
        let (motion, is_awake) = (&state.motions[record.motion], state.is_awake(record.motion));
        ensure!(motion.is_dynamic == (record.kind == Kind::Dynamic), body);
        ensure!(!is_awake || record.is_enabled && record.kind != Kind::Static, body);
        let may_move = is_awake || !record.is_enabled && record.kind != Kind::Static;
        ensure!(may_move || motion.velocity == Velocity::default(), body);
        ensure!(is_awake || (motion.force, motion.torque) == Default::default(), body);
        if record.motion == STILL {
            ensure!(record.kind == Kind::Static, body);
        } else {
            ensure!(motion.body == body, body);
            motions.push(record.motion);
        }
    }
    motions.sort_unstable();
    ensure!(motions == state.motions.live());

    ensure!(state.awake_slot.iter().filter(|&&slot| slot != NONE).count() == state.awake.len());
    for (slot, &motion) in (0..).zip(&state.awake) {
        ensure!(
            motion != STILL && motions.binary_search(&motion).is_ok() && state.awake_slot[motion as usize] == slot,
            motion
        );
    }
    Ok(())
}

pub(super) fn check_colliders(state: &State) -> Check {
    let mut colliders = Vec::new();
    for body in state.bodies.indices() {
        for collider in state.colliders_of(body).take(state.colliders.len() + 1) {
            let record = &state.colliders[collider];
            ensure!(record.body == body && record.geometry.is_some(), collider);
            ensure!(record.is_present == (state.bodies[body].is_enabled && record.settings.is_enabled), collider);
            colliders.push(collider);
        }
    }
    colliders.sort_unstable();
    ensure!(colliders == state.colliders.live() && state.colliders.indices().eq(colliders.iter().copied()));
    Ok(())
}

pub(super) fn check_boxes(state: &State, broad: &BroadPhase) -> Check {
    for collider in state.colliders.indices() {
        ensure!(
            box_to_hold(state, collider).is_none_or(|bounds| broad.padded_bounds(collider).contains(&bounds)),
            collider
        );
    }
    Ok(())
}

/// What a collider's padded box must hold. The broad phase cuts endless shapes off.
fn box_to_hold(state: &State, collider: u32) -> Option<Aabb> {
    let (record, pose) = (&state.colliders[collider], state.collider_pose(collider));
    let bounds = record.shape().bounds(pose.rotation).placed_at(pose.position);
    (record.is_present && bounds.size().largest() <= 1e11).then_some(bounds)
}

pub(super) fn check_joints(state: &State) -> Check {
    let mut sides = 0;
    for body in state.bodies.indices().chain([WORLD_BODY]) {
        for edge in checked_edges(&state.joints, state.bodies[body].first_joint)? {
            ensure!(state.joints[edge.item()].bodies[edge.side()] == body, edge);
            sides += 1;
        }
    }
    ensure!(sides == 2 * state.all_joints().count());

    let mut controls = Vec::new();
    for joint in state.all_joints() {
        let record = &state.joints[joint];
        controls.extend((record.controls != NONE).then_some(record.controls));
        ensure!(record.is_enabled || record.colour == OVERFLOW, joint);
        let holds = record.is_enabled && record.bodies.iter().all(|&body| state.bodies[body].is_enabled);
        ensure!(!holds || !is_half_asleep(state, joint_motions(state, joint)), joint);
    }
    controls.sort_unstable();
    ensure!(controls == state.controls.live());
    Ok(())
}

/// Whether one side is awake and the other is a dynamic body that is not.
pub(super) fn is_half_asleep(state: &State, motions: [u32; 2]) -> bool {
    motions.iter().any(|&motion| state.is_awake(motion))
        && motions.iter().any(|&motion| state.motions[motion].is_dynamic && !state.is_awake(motion))
}
