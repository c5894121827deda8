//! Adding, changing and removing joints.

use super::World;
use crate::api::{AXIS_ANGULAR_X, Body, JOINT_HINGE, Joint, JointDef, check};
use crate::error::{Cause, Error, Result};
use crate::graph::{colours, pairs, sleep};
use crate::solver::twist_angle;
use crate::state::{AxisControl, Edge, JointRecord, Kind, NONE, WORLD_BODY};

/// The largest limit or motor speed.
const FARTHEST: f32 = 1e6;

impl World {
    /// Joins two bodies, and wakes them.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<Joint> {
        let (def, bodies) = self.check_joint(def)?;
        let joint = self.state.joints.insert(JointRecord::default());
        self.attach_joint(joint, &def, bodies);
        Ok(self.state.joints.handle(joint))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, joint: Joint) -> Result<()> {
        self.destroy_joint(self.state.joints.find("joint", joint)?);
        Ok(())
    }

    /// A body's joints, newest first.
    pub fn joints(&self, body: Body) -> Result<impl Iterator<Item = Joint>> {
        let body = self.state.bodies.find("body", body)?;
        Ok(self.state.joints_of(body).map(|edge| self.state.joints.handle(edge.item())))
    }

    /// All of a joint's settings but its limits and motors.
    pub fn joint_def(&self, joint: Joint) -> Result<JointDef> {
        let record = &self.state.joints[self.state.joints.find("joint", joint)?];
        let ([body_a, body_b], [frame_a, frame_b]) =
            (record.bodies.map(|body| self.state.bodies.handle(body)), record.frames);
        Ok(JointDef {
            kind: record.kind.into(),
            body_a,
            body_b,
            frame_a,
            frame_b,
            user_data: record.user_data,
            collide_connected: record.collide_connected.into(),
            ..JointDef::default()
        })
    }

    /// Changes any of a joint's settings, and wakes its bodies. A new kind drops the limits and motors.
    pub fn set_joint_def(&mut self, joint: Joint, def: &JointDef) -> Result<()> {
        let joint = self.state.joints.find("joint", joint)?;
        let (def, bodies) = self.check_joint(def)?;
        self.detach_joint(joint);
        let record = &mut self.state.joints[joint];
        if record.bodies != bodies || u32::from(record.kind) != def.kind {
            (record.force, record.torque) = Default::default();
        }
        self.attach_joint(joint, &def, bodies);
        Ok(())
    }

    /// Bounds an axis, named by an `AXIS_*` constant, in metres or radians. An angle may go past half a turn.
    pub fn set_joint_limit(&mut self, joint: Joint, axis: u32, lower: f32, upper: f32) -> Result<()> {
        let (joint, _) = self.control(joint, axis)?;
        let lower = check::within("lower", lower, -FARTHEST, FARTHEST)?;
        let upper = check::within("upper", upper, lower, FARTHEST)?;
        self.change_control(joint, axis, |control| control.limit = Some([lower, upper]));
        Ok(())
    }

    /// Frees an axis of its limit.
    pub fn clear_joint_limit(&mut self, joint: Joint, axis: u32) -> Result<()> {
        let (joint, _) = self.control(joint, axis)?;
        self.change_control(joint, axis, |control| (control.limit, control.limit_force) = (None, 0.0));
        Ok(())
    }

    /// The lower and upper limit of an axis, if it has them.
    pub fn joint_limit(&self, joint: Joint, axis: u32) -> Result<Option<[f32; 2]>> {
        Ok(self.control(joint, axis)?.1.limit)
    }

    /// Drives an axis toward `speed`, in m/s or rad/s, with at most `max_force`, in N or N m. A force of 0 turns
    /// the motor off.
    pub fn set_joint_motor(&mut self, joint: Joint, axis: u32, speed: f32, max_force: f32) -> Result<()> {
        let (joint, _) = self.control(joint, axis)?;
        let motor = (check::within("speed", speed, -FARTHEST, FARTHEST)?, check::not_negative("max_force", max_force)?);
        self.change_control(joint, axis, |control| (control.motor_speed, control.max_motor_force) = motor);
        Ok(())
    }

    /// The speed and the greatest force of an axis's motor.
    pub fn joint_motor(&self, joint: Joint, axis: u32) -> Result<[f32; 2]> {
        let (_, control) = self.control(joint, axis)?;
        Ok([control.motor_speed, control.max_motor_force])
    }

    /// Where an axis is, in metres or radians. An angle counts whole turns.
    pub fn joint_position(&self, joint: Joint, axis: u32) -> Result<f32> {
        let (joint, control) = self.control(joint, axis)?;
        let JointRecord { bodies, frames, .. } = &self.state.joints[joint];
        Ok(control.unwrap(twist_angle(
            [0, 1].map(|side| self.state.bodies[bodies[side]].pose.rotation * frames[side].rotation),
        )))
    }

    fn control(&self, joint: Joint, axis: u32) -> Result<(u32, &AxisControl)> {
        let joint = self.state.joints.find("joint", joint)?;
        check::constant("axis", axis, 6, "DOLMEN_AXIS_")?;
        let controls = self.state.joints[joint].controls;
        if controls == NONE || axis != AXIS_ANGULAR_X {
            let message = format_args!(
                "axis is {axis}, which this joint cannot control; expected DOLMEN_AXIS_ANGULAR_X of a hinge"
            );
            return Err(Error::new(Cause::Incompatible, message));
        }
        Ok((joint, &self.state.controls[controls][axis as usize]))
    }

    /// Setting what is already set wakes nothing, so a script may do it every frame.
    fn change_control(&mut self, joint: u32, axis: u32, change: impl FnOnce(&mut AxisControl)) {
        let control = &mut self.state.controls[self.state.joints[joint].controls][axis as usize];
        let old = *control;
        change(control);
        if *control != old {
            sleep::wake_joined(&mut self.state, joint);
        }
    }

    fn check_joint(&self, def: &JointDef) -> Result<(JointDef, [u32; 2])> {
        let find =
            |name: &str, body: Body| if body.id == 0 { Ok(WORLD_BODY) } else { self.state.bodies.find(name, body) };
        let (def, bodies) = (def.checked()?, [find("def.body_a", def.body_a)?, find("def.body_b", def.body_b)?]);
        if bodies[0] == bodies[1] {
            let message =
                format_args!("def.body_b is {:#x}, as def.body_a is; expected two different bodies", def.body_b.id);
            return Err(Error::new(Cause::Incompatible, message));
        }
        Ok((def, bodies))
    }

    fn attach_joint(&mut self, joint: u32, def: &JointDef, bodies: [u32; 2]) {
        self.keep_controls(joint, def.kind == JOINT_HINGE);
        let record = &mut self.state.joints[joint];
        (record.kind, record.bodies, record.frames) = (def.kind as u8, bodies, [def.frame_a, def.frame_b]);
        (record.user_data, record.collide_connected) = (def.user_data, def.collide_connected == 1);
        for (side, body) in bodies.into_iter().enumerate() {
            self.state.joints.link(&mut self.state.bodies[body].first_joint, Edge::new(joint, side));
        }
        colours::colour_joint(&mut self.state, joint);
        self.disturb_joined(joint);
    }

    fn detach_joint(&mut self, joint: u32) {
        self.disturb_joined(joint);
        colours::uncolour_joint(&mut self.state, joint);
        for (side, body) in self.state.joints[joint].bodies.into_iter().enumerate() {
            self.state.joints.unlink(&mut self.state.bodies[body].first_joint, Edge::new(joint, side));
        }
    }

    pub(super) fn destroy_joint(&mut self, joint: u32) {
        self.detach_joint(joint);
        self.keep_controls(joint, false);
        self.state.joints.remove(joint);
    }

    fn keep_controls(&mut self, joint: u32, needs_them: bool) {
        let controls = &mut self.state.joints[joint].controls;
        if needs_them && *controls == NONE {
            *controls = self.state.controls.insert(Default::default());
        } else if !needs_them && *controls != NONE {
            self.state.controls.remove(std::mem::replace(controls, NONE));
        }
    }

    /// Wakes a joint's bodies, and has the next step ask again whether they collide.
    fn disturb_joined(&mut self, joint: u32) {
        sleep::wake_joined(&mut self.state, joint);
        let mut bodies = self.state.joints[joint].bodies;
        // A dynamic body has few pairs, where the ground may have thousands.
        if self.state.bodies[bodies[1]].kind != Kind::Dynamic {
            bodies.reverse();
        }
        self.state.for_each_collider(bodies[1], |state, collider| {
            state.for_each_pair(collider, |state, edge| {
                if state.colliders[state.pairs[edge.item()].colliders[edge.other_side()]].body == bodies[0] {
                    pairs::refresh(state, edge.item());
                }
            });
        });
    }
}
