//! A joint: some of the six axes between two frames are locked, and the rest may have limits and motors.

use super::edges::Neighbours;
use super::{Linked, NONE};
use crate::api::{JOINT_BALL, JOINT_HINGE};
use crate::math::{Frame, Vec3};

#[derive(Clone, Debug)]
pub(crate) struct JointRecord {
    pub bodies: [u32; 2],
    pub frames: [Frame; 2],
    /// What the locked axes last applied to the second body, in world axes: the cache that warm-starts them.
    pub force: Vec3,
    pub torque: Vec3,
    /// Where its limits and motors are, or `NONE` if it can have none.
    pub controls: u32,
    pub kind: u8,
    pub colour: u8,
    pub collide_connected: bool,
    pub user_data: u64,
    pub links: [Neighbours; 2],
}

impl Default for JointRecord {
    fn default() -> Self {
        JointRecord {
            bodies: [NONE; 2],
            frames: [Frame::IDENTITY; 2],
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            controls: NONE,
            kind: JOINT_BALL as u8,
            colour: 0,
            collide_connected: false,
            user_data: 0,
            links: Default::default(),
        }
    }
}

impl JointRecord {
    /// 1 for each angular axis of the first frame that is locked, and 0 for the others.
    #[inline]
    pub fn angular_locks(&self) -> Vec3 {
        match u32::from(self.kind) {
            JOINT_BALL => Vec3::ZERO,
            JOINT_HINGE => Vec3::new(0.0, 1.0, 1.0),
            _ => Vec3::splat(1.0),
        }
    }
}

impl Linked for JointRecord {
    fn links(&self) -> &[Neighbours; 2] {
        &self.links
    }

    fn links_mut(&mut self) -> &mut [Neighbours; 2] {
        &mut self.links
    }
}

/// The limit and motor of one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AxisControl {
    /// The least and the greatest position.
    pub limit: Option<[f32; 2]>,
    pub motor_speed: f32,
    /// 0 when there is no motor.
    pub max_motor_force: f32,
    /// Where the axis last was. An angle counts whole turns.
    pub position: f32,
    /// What the limit and the motor last applied.
    pub limit_force: f32,
    pub motor_force: f32,
}

impl AxisControl {
    /// The angle that is nearest the last position, among those that differ from `angle` by whole turns.
    #[inline]
    pub fn unwrap(&self, angle: f32) -> f32 {
        use std::f32::consts::{PI, TAU};
        let behind = self.position - angle;
        if behind.abs() < PI { angle } else { angle + TAU * libm::roundf(behind / TAU) }
    }
}
