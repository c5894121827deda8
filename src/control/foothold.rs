//! The joint that stands a wheel or a character on its ground. No handle names it.

use crate::api::Reaction;
use crate::graph::{joints, sleep};
use crate::math::{Frame, Point, Quat, Vec3};
use crate::state::{Controls, JointRecord, State, WORLD_BODY};

/// It starts off the ground.
pub(crate) fn add(state: &mut State, body: u32) -> u32 {
    let controls = state.controls.insert(Controls { used_axes: JointRecord::POINT, ..Controls::default() });
    let joint = state.joints.insert_unnamed(JointRecord {
        bodies: [WORLD_BODY, body],
        kind: JointRecord::TYRE,
        locked_axes: 0,
        collide_connected: true,
        controls,
        ..JointRecord::default()
    });
    joints::link(state, joint);
    joint
}

pub(crate) fn remove(state: &mut State, joint: u32) {
    sleep::wake_joined(state, joint);
    joints::unlink(state, joint);
    state.controls.remove(state.joints[joint].controls);
    state.joints.remove_unnamed(joint);
}

pub(super) fn stand_on(state: &mut State, joint: u32, ground: Option<u32>) {
    let record = &state.joints[joint];
    if ground != record.is_enabled.then_some(record.bodies[0]) {
        joints::unlink(state, joint);
        let record = &mut state.joints[joint];
        (record.bodies[0], record.is_enabled) = (ground.unwrap_or(WORLD_BODY), ground.is_some());
        record.reaction = Reaction::default();
        joints::link(state, joint);
    }
    let motion = state.bodies[state.joints[joint].bodies[0]].active_motion();
    if !state.is_awake(motion) {
        sleep::disturb(state, motion);
    }
}

/// Puts both frames at `position`, with y along `normal` and x toward `heading`. Returns their rotation in the world.
pub(super) fn place(state: &mut State, joint: u32, position: Point, normal: Vec3, heading: Vec3) -> Quat {
    let upright = Quat::from_arc(Vec3::Y, normal);
    let [ahead, aside] = [Vec3::X, -Vec3::Z].map(|axis| upright.rotate(axis).dot(heading));
    let rotation = upright * Quat::from_axis_angle(Vec3::Y, libm::atan2f(aside, ahead));
    state.joints[joint].frames = (state.joints[joint].bodies.map(|body| state.bodies[body].pose))
        .map(|pose| Frame { position: pose.to_local(position), rotation: pose.rotation.inverse() * rotation });
    rotation
}

pub(super) fn velocity_at(state: &State, body: u32, point: Point) -> Vec3 {
    let velocity = state.motions[state.bodies[body].active_motion()].velocity;
    velocity.linear + velocity.angular.cross((point - state.centre_of_mass(body)).to_f32())
}
