//! The limits, drives and friction of a joint's axes.

use super::World;
use crate::api::*;
use crate::error::{Cause, Error, Result};
use crate::math::{Quat, Real};
use crate::solver::measure_axis;
use std::f32::consts::{FRAC_PI_4, TAU};

/// A wheel's spring starts with this frequency in Hz, and this damping ratio, under a quarter of its chassis.
const SUSPENSION: [f32; 2] = [1.5, 0.5];
/// A drag's spring starts with this frequency in Hz, and the force for this acceleration in m/s².
const DRAG: [f32; 2] = [5.0, 1000.0];

impl World {
    /// What acts on an axis, named by an `AXIS_*` constant.
    pub fn joint_axis(&self, joint: Joint, axis: u32) -> Result<AxisDef> {
        let (joint, axis) = self.find_axis(joint, axis)?;
        Ok(self.controls(joint).axes[axis].def)
    }

    /// Sets the limit, drive and friction of an axis that is not locked, and wakes the bodies if that is a change.
    pub fn set_joint_axis(&mut self, joint: Joint, axis: u32, def: &AxisDef) -> Result<()> {
        let def = def.checked()?;
        self.change_axis(joint, axis, |old| *old = def)
    }

    /// Bounds an axis, in metres or radians. A twist may go past half a turn.
    pub fn set_joint_limit(&mut self, joint: Joint, axis: u32, lower: f32, upper: f32) -> Result<()> {
        check_limit(lower, upper)?;
        self.change_axis(joint, axis, |def| (def.has_limit, def.lower, def.upper) = (1, lower, upper))
    }

    /// Frees an axis of its limit.
    pub fn clear_joint_limit(&mut self, joint: Joint, axis: u32) -> Result<()> {
        self.change_axis(joint, axis, |def| def.has_limit = 0)
    }

    /// The lower and upper limit of an axis, if it has them.
    pub fn joint_limit(&self, joint: Joint, axis: u32) -> Result<Option<[f32; 2]>> {
        self.joint_axis(joint, axis).map(|def| (def.has_limit == 1).then_some([def.lower, def.upper]))
    }

    /// Drives an axis toward `speed`, in m/s or rad/s, with at most `max_force`, in N or N m. A force of 0 turns
    /// the drive off.
    pub fn set_joint_motor(&mut self, joint: Joint, axis: u32, speed: f32, max_force: f32) -> Result<()> {
        check_motor(speed, max_force)?;
        let drive = if max_force > 0.0 { DRIVE_SPEED } else { DRIVE_OFF };
        self.change_axis(joint, axis, |def| (def.drive, def.target_speed, def.max_force) = (drive, speed, max_force))
    }

    /// The target speed of an axis's drive, and its greatest force, which is 0 while it is off.
    pub fn joint_motor(&self, joint: Joint, axis: u32) -> Result<[f32; 2]> {
        self.joint_axis(joint, axis)
            .map(|def| [def.target_speed, if def.drive == DRIVE_OFF { 0.0 } else { def.max_force }])
    }

    /// Has the drives of the three angular axes turn the second frame toward a rotation in the first, by the
    /// shortest way, in place of their own target positions. `None` gives them those back. A drag holds rotation only
    /// while it has one.
    pub fn set_joint_target_rotation(&mut self, joint: Joint, rotation: Option<Quat>) -> Result<()> {
        let joint = self.state.joints.find("joint", joint)?;
        let rotation = rotation.map(|rotation| check::rotation("rotation", rotation)).transpose()?;
        let is_drag = u32::from(self.state.joints[joint].kind) == JOINT_DRAG;
        let drag = (is_drag && rotation.is_some()).then(|| self.angular_drag(joint));
        self.change_controls(joint, |controls| {
            let angular = &mut controls.axes[AXIS_ANGULAR_X as usize..=AXIS_ANGULAR_Z as usize];
            if let Some(drag) = drag.filter(|_| angular.iter().all(|axis| axis.def == AxisDef::default())) {
                angular.iter_mut().for_each(|axis| axis.def = drag);
            }
            controls.target_rotation = rotation;
        });
        Ok(())
    }

    /// The spring with which a drag starts to hold rotation. It is made for the body's inertia about the point that is
    /// held.
    fn angular_drag(&self, joint: u32) -> AxisDef {
        let record = &self.state.joints[joint];
        let own = self.inertia_of(record.bodies[1]);
        let (mass, angular) = (1.0 / own.inverse_mass, TAU * DRAG[0]);
        let inertia = 0.5 * own.tensor.trace() + mass * (record.frames[1].position - own.centre).length_squared();
        let [stiffness, damping, max_force] =
            [inertia * angular * angular, 2.0 * inertia * angular, DRAG[1] * mass.sqrt() * inertia.sqrt()]
                .map(|size| size.at_most(MAX_MAGNITUDE));
        AxisDef {
            drive: DRIVE_SPRING,
            spring_units: SPRING_STIFFNESS,
            stiffness,
            damping,
            max_force,
            ..AxisDef::default()
        }
    }

    /// The rotation that a joint's angular drives aim at, if there is one.
    pub fn joint_target_rotation(&self, joint: Joint) -> Result<Option<Quat>> {
        Ok(self.controls(self.state.joints.find("joint", joint)?).target_rotation)
    }

    /// Where an axis is, in metres or radians.
    pub fn joint_position(&self, joint: Joint, axis: u32) -> Result<f32> {
        self.find_axis(joint, axis).map(|(joint, axis)| self.measure(joint, axis)[0])
    }

    /// How fast an axis moves, in m/s or rad/s.
    pub fn joint_speed(&self, joint: Joint, axis: u32) -> Result<f32> {
        self.find_axis(joint, axis).map(|(joint, axis)| self.measure(joint, axis)[1])
    }

    /// Gives a new joint the limits and drives that make it its kind.
    pub(super) fn preset_axes(&mut self, joint: u32) {
        let record = &self.state.joints[joint];
        let masses =
            record.bodies.map(|body| 1.0 / self.state.motions[self.state.bodies[body].motion].inertia.inverse_mass);
        let length = || self.measure(joint, AXIS_DISTANCE as usize)[0];
        let spring = |stiffness, damping| AxisDef { drive: DRIVE_SPRING, stiffness, damping, ..AxisDef::default() };
        let presets: &[(u32, AxisDef)] = match u32::from(record.kind) {
            JOINT_DISTANCE => &[(AXIS_DISTANCE, AxisDef::limited(length(), length()))],
            JOINT_PULLEY => &[(AXIS_DISTANCE, AxisDef::limited(0.0, length()))],
            JOINT_GEAR | JOINT_RACK_AND_PINION => &[(AXIS_DISTANCE, AxisDef::limited(0.0, 0.0))],
            JOINT_SWING_TWIST => &[AXIS_ANGULAR_X, AXIS_ANGULAR_Y, AXIS_ANGULAR_Z]
                .map(|axis| (axis, AxisDef::limited(-FRAC_PI_4, FRAC_PI_4))),
            JOINT_WHEEL => {
                let (mass, angular) = (masses[0] / 4.0, TAU * SUSPENSION[0]);
                let suspension = spring(mass * angular * angular, 2.0 * SUSPENSION[1] * mass * angular);
                &[
                    (AXIS_Y, AxisDef { spring_units: SPRING_STIFFNESS, ..suspension }),
                    (AXIS_ANGULAR_Y, AxisDef { drive: DRIVE_POSITION, ..AxisDef::default() }),
                ]
            }
            JOINT_DRAG => &[(AXIS_X, AxisDef { max_force: masses[1] * DRAG[1], ..spring(DRAG[0], 1.0) })],
            _ => return,
        };
        if u32::from(record.kind) == JOINT_DRAG {
            let held = self.state.bodies[record.bodies[1]].pose.to_world(record.frames[1].position);
            self.change_controls(joint, |controls| controls.options.anchors[0] = held);
        }
        self.change_controls(joint, |controls| {
            presets.iter().for_each(|&(axis, def)| controls.axes[axis as usize].def = def)
        });
    }

    fn measure(&self, joint: u32, axis: usize) -> [f32; 2] {
        measure_axis(&self.state, &self.state.joints[joint], &self.controls(joint), axis)
    }

    fn find_axis(&self, joint: Joint, axis: u32) -> Result<(u32, usize)> {
        let joint = self.state.joints.find("joint", joint)?;
        Ok((joint, axis_number(axis)?))
    }

    fn change_axis(&mut self, joint: Joint, axis: u32, change: impl FnOnce(&mut AxisDef)) -> Result<()> {
        let (joint, axis) = self.find_axis(joint, axis)?;
        let record = &self.state.joints[joint];
        if record.is_locked(axis)
            || (u32::from(record.kind) == JOINT_DRAG && matches!(axis as u32, AXIS_Y | AXIS_Z | AXIS_DISTANCE))
        {
            let message =
                format_args!("axis is {axis}, which this joint cannot control; expected an axis that it leaves free");
            return Err(Error::new(Cause::Incompatible, message));
        }
        self.change_controls(joint, |controls| change(&mut controls.axes[axis].def));
        Ok(())
    }
}
