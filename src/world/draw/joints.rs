//! Joints: their frames, and how far each axis may go.

use super::World;
use super::pen::{AXES, AXIS_COLOURS, Pen};
use crate::api::AXIS_ANGULAR_X;
use crate::error::Result;
use crate::math::{Frame, Quat, Real};
use crate::state::{Kind, State};
use std::f32::consts::TAU;

const ARM_COLOUR: u32 = 0x50_58_64;
const GAP_COLOUR: u32 = 0xff_00_90;
const ARC_SEGMENTS: u32 = 24;

pub(super) fn draw(pen: &mut Pen, world: &World, index: u32) -> Result<()> {
    let (state, size) = (&world.state, pen.def.mark_size);
    let joint = &state.joints[index];
    let frames = [0, 1].map(|side| {
        let pose = state.bodies[joint.bodies[side]].pose.carry(&joint.frames[side]);
        Frame { position: pen.place(pose.position), rotation: pose.rotation }
    });
    let is_enabled = joint.is_enabled && joint.bodies.iter().all(|&body| state.bodies[body].is_enabled);
    if !is_enabled || !frames.iter().any(|frame| pen.reaches(frame.position)) {
        return Ok(());
    }
    for (body, frame) in joint.bodies.into_iter().zip(&frames) {
        if state.bodies[body].kind != Kind::Static {
            pen.line(pen.place(state.centre_of_mass(body)), frame.position, ARM_COLOUR);
        }
    }
    pen.line(frames[0].position, frames[1].position, GAP_COLOUR);
    // The second is shorter, so that both show when they agree.
    pen.axes(&frames[0], size);
    pen.axes(&frames[1], 0.6 * size);
    for axis in 0..6 {
        match world.joint_limit(state.joints.handle(index), axis) {
            Ok(Some(limit)) if axis < AXIS_ANGULAR_X => travel(pen, &frames[0], axis as usize, limit),
            Ok(Some(limit)) => sector(pen, &frames, (axis - AXIS_ANGULAR_X) as usize, limit),
            _ => {}
        }
    }
    Ok(())
}

/// A line with a cross at each end.
fn travel(pen: &mut Pen, frame: &Frame, axis: usize, limit: [f32; 2]) {
    let [start, end] = limit.map(|distance| frame.to_parent(AXES[axis] * distance));
    pen.line(start, end, AXIS_COLOURS[axis]);
    [start, end].into_iter().for_each(|end| pen.cross(end, 0.2 * pen.def.mark_size, AXIS_COLOURS[axis]));
}

/// The sector in which a hand on the second frame may stand, and that hand.
fn sector(pen: &mut Pen, frames: &[Frame; 2], axis: usize, [lower, upper]: [f32; 2]) {
    let hand = AXES[usize::from(axis == 0)] * (1.5 * pen.def.mark_size);
    let arc = (0..=ARC_SEGMENTS).map(|segment| {
        let angle = lower + (upper - lower).at_most(TAU) * segment as f32 / ARC_SEGMENTS as f32;
        frames[0].to_parent(Quat::from_axis_angle(AXES[axis], angle).rotate(hand))
    });
    pen.path([frames[0].position].into_iter().chain(arc).chain([frames[0].position]), AXIS_COLOURS[axis]);
    pen.line(frames[1].position, frames[1].to_parent(hand * 1.2), ARM_COLOUR);
}
