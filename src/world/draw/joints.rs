//! Joints: their frames, and how far each axis may go.

use super::World;
use super::pen::{AXES, AXIS_COLOURS, Pen};
use crate::api::*;
use crate::error::Result;
use crate::math::{Frame, Quat, Real, Vec3};
use crate::state::Kind;
use std::f32::consts::TAU;

const ARM_COLOUR: u32 = 0x505864;
const GAP_COLOUR: u32 = 0xff_00_90;
const CONE_COLOUR: u32 = 0xf0_8c_00;
const ARC_SEGMENTS: u32 = 24;
/// For each point of a path.
const PATH_SEGMENTS: usize = 4;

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
    let (controls, [start, end]) = (world.controls(index), frames.map(|frame| frame.position));
    let anchors = controls.options.anchors.map(|anchor| pen.place(anchor));
    match u32::from(joint.kind) {
        JOINT_PULLEY => pen.path([start, anchors[0], anchors[1], end].into_iter(), ARM_COLOUR),
        JOINT_DRAG => {
            pen.line(anchors[0], end, GAP_COLOUR);
            pen.cross(anchors[0], 0.5 * size, GAP_COLOUR);
            return Ok(());
        }
        JOINT_PATH => {
            if let Some(path) = &controls.path {
                let count = PATH_SEGMENTS * path.points.len();
                let place = |index: usize| path.at(path.length() * index as f64 / count as f64).frame.position;
                pen.path((0..=count).map(|index| frames[0].to_parent(place(index))), ARM_COLOUR);
            }
            pen.axes(&frames[1], size);
            return Ok(());
        }
        _ => pen.line(start, end, if joint.holds_origins() { GAP_COLOUR } else { ARM_COLOUR }),
    }
    // The second is shorter, so that both show when they agree.
    pen.axes(&frames[0], size);
    pen.axes(&frames[1], 0.6 * size);
    if controls.has_cone() {
        cone(pen, &frames, [AXIS_ANGULAR_Y, AXIS_ANGULAR_Z].map(|axis| &controls.axes[axis as usize].def));
    }
    let last = if controls.has_cone() { AXIS_ANGULAR_X } else { AXIS_ANGULAR_Z };
    for axis in (0..=last).filter(|&axis| !joint.is_locked(axis as usize)) {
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

/// The sector in which a pointer on the second frame may stand, and that pointer.
fn sector(pen: &mut Pen, frames: &[Frame; 2], axis: usize, [lower, upper]: [f32; 2]) {
    let pointer = AXES[usize::from(axis == 0)] * (1.5 * pen.def.mark_size);
    let arc = (0..=ARC_SEGMENTS).map(|segment| {
        let angle = lower + (upper - lower).at_most(TAU) * segment as f32 / ARC_SEGMENTS as f32;
        frames[0].to_parent(Quat::from_axis_angle(AXES[axis], angle).rotate(pointer))
    });
    pen.path([frames[0].position].into_iter().chain(arc).chain([frames[0].position]), AXIS_COLOURS[axis]);
    pen.line(frames[1].position, frames[1].to_parent(pointer * 1.2), ARM_COLOUR);
}

/// The cone in which the second frame's x may lie, and a pointer along that x.
fn cone(pen: &mut Pen, frames: &[Frame; 2], [about_y, about_z]: [&AxisDef; 2]) {
    let pointer = Vec3::X * (2.0 * pen.def.mark_size);
    let rim = |segment: u32| {
        let (sin, cos) = libm::sincosf(TAU * segment as f32 / ARC_SEGMENTS as f32);
        let extent = |def: &AxisDef, share: f32| share * if share < 0.0 { -def.lower } else { def.upper };
        let swing = Vec3::new(0.0, extent(about_y, cos), extent(about_z, sin));
        frames[0].to_parent(Quat::from_axis_angle(swing.normalized(), swing.length()).rotate(pointer))
    };
    pen.path((0..=ARC_SEGMENTS).map(rim), CONE_COLOUR);
    (0..ARC_SEGMENTS).step_by(3).for_each(|segment| pen.line(frames[0].position, rim(segment), CONE_COLOUR));
    pen.line(frames[1].position, frames[1].to_parent(pointer * 1.2), ARM_COLOUR);
}
