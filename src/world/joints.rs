//! Adding, changing and removing joints.

use super::{World, paths};
use crate::api::*;
use crate::error::{Cause, Error, Result};
use crate::graph::{colours, joints, pairs, sleep};
use crate::math::{Point, Pose};
use crate::state::{Controls, JointOptions, JointRecord, Kind, NONE, WORLD_BODY};
use std::borrow::Cow;

impl World {
    /// Joins two bodies, and wakes them.
    pub fn add_joint(&mut self, def: &JointDef) -> Result<Joint> {
        let (def, bodies) = self.check_joint(def)?;
        self.check_memory_for_joint()?;
        Ok(self.add_checked_joint(&def, bodies))
    }

    /// Joins two bodies as they stand, with the frames at poses in the world in place of the def's. Without `pose_b`,
    /// both are at `pose`.
    pub fn add_joint_at(&mut self, def: &JointDef, pose: &Pose, pose_b: Option<&Pose>) -> Result<Joint> {
        let ((def, bodies), pose) = (self.check_joint(def)?, check::pose("pose", pose)?);
        let pose_b = pose_b.map(|pose| check::pose("pose_b", pose)).transpose()?;
        let def = self.anchored(&def, bodies, &pose, pose_b.as_ref());
        check::frame("pose, as seen from def.body_a,", &def.frame_a)?;
        check::frame("pose, as seen from def.body_b,", &def.frame_b)?;
        self.add_joint(&def)
    }

    pub(super) fn anchored(&self, def: &JointDef, bodies: [u32; 2], pose: &Pose, pose_b: Option<&Pose>) -> JointDef {
        let [a, b] = bodies.map(|body| self.state.bodies[body].pose);
        let seen = Pose::frame_of;
        // The frame that is farther from its body rounds more, so the other is put where that one has ended up.
        let is_a_farther = (a.position - pose.position).length() > (b.position - pose.position).length();
        let rounded = if is_a_farther { a.carry(&seen(&a, pose)) } else { b.carry(&seen(&b, pose)) };
        let [frame_a, frame_b] = match pose_b {
            Some(pose_b) => [seen(&a, pose), seen(&b, pose_b)],
            None if is_a_farther => [seen(&a, pose), seen(&b, &rounded)],
            None => [seen(&a, &rounded), seen(&b, pose)],
        };
        JointDef { frame_a, frame_b, ..*def }
    }

    pub(super) fn add_checked_joint(&mut self, def: &JointDef, bodies: [u32; 2]) -> Joint {
        let joint = self.state.joints.insert(JointRecord::default());
        self.attach_joint(joint, def, bodies);
        self.preset_axes(joint);
        self.state.joints.handle(joint)
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, joint: Joint) -> Result<()> {
        self.destroy_joint(self.state.joints.find("joint", joint)?);
        Ok(())
    }

    /// Whether a handle names a joint that is in the world.
    pub fn has_joint(&self, joint: Joint) -> bool {
        self.state.joints.get(joint).is_some()
    }

    /// Every joint in the world.
    pub fn all_joints(&self) -> impl Iterator<Item = Joint> {
        self.state.joints.indices().map(|joint| self.state.joints.handle(joint)).filter(|joint| joint.id != 0)
    }

    /// A body's joints, newest first.
    pub fn joints(&self, body: Body) -> Result<impl Iterator<Item = Joint>> {
        let body = self.state.bodies.find("body", body)?;
        Ok(self.state.joints_of(body).map(|edge| self.state.joints.handle(edge.item())).filter(|joint| joint.id != 0))
    }

    /// The joints that broke in the last step, in order of id. Each is now disabled.
    pub fn broken_joints(&self) -> &[Joint] {
        &self.state.broken_joints
    }

    /// What a joint applied to its second body (Catto 2005, section 3.3).
    pub fn joint_reaction(&self, joint: Joint) -> Result<Reaction> {
        Ok(self.state.joints[self.state.joints.find("joint", joint)?].reaction)
    }

    /// All of a joint's settings but those of its axes.
    pub fn joint_def(&self, joint: Joint) -> Result<JointDef> {
        let joint = self.state.joints.find("joint", joint)?;
        let (record, options) = (&self.state.joints[joint], self.controls(joint).options);
        let [body_a, body_b] = record.bodies.map(|body| self.state.bodies.handle(body));
        Ok(JointDef {
            kind: record.kind.into(),
            body_a,
            body_b,
            frame_a: record.frames[0],
            frame_b: record.frames[1],
            user_data: record.user_data,
            anchor_a: options.anchors[0],
            anchor_b: options.anchors[1],
            ratio: options.ratio,
            break_force: options.break_force,
            break_torque: options.break_torque,
            locked_axes: record.locked_axes.into(),
            distance_ignores: options.distance_ignores.into(),
            has_square_swing: options.has_square_swing.into(),
            collide_connected: record.collide_connected.into(),
            is_enabled: record.is_enabled.into(),
            ..JointDef::default()
        })
    }

    /// Changes any of a joint's settings, and wakes its bodies. A new kind starts with that kind's limits and drives.
    pub fn set_joint_def(&mut self, handle: Joint, def: &JointDef) -> Result<()> {
        let (joint, old) = (self.state.joints.find("joint", handle)?, self.joint_def(handle)?);
        let (def, bodies) = self.check_joint(def)?;
        self.state.joints[joint].user_data = def.user_data;
        if (JointDef { user_data: old.user_data, ..def }) == old {
            return Ok(());
        }
        self.detach_joint(joint);
        if def.kind != old.kind {
            self.drop_controls(joint);
        }
        let record = &mut self.state.joints[joint];
        if record.bodies != bodies || record.locked_axes != JointRecord::locks_of(&def) || def.is_enabled == 0 {
            (record.cached, record.reaction) = Default::default();
        }
        self.attach_joint(joint, &def, bodies);
        if def.kind != old.kind {
            self.preset_axes(joint);
        }
        paths::find_place(&mut self.state, joint);
        Ok(())
    }

    /// Switches a joint off or on. Switching on mends one that has broken.
    pub fn set_joint_enabled(&mut self, joint: Joint, is_enabled: bool) -> Result<()> {
        self.set_joint_def(joint, &JointDef { is_enabled: is_enabled.into(), ..self.joint_def(joint)? })
    }

    /// Has a drag joint pull toward `target`, in the world, with at most `max_force` newtons. A change wakes the body.
    pub fn set_joint_drag(&mut self, joint: Joint, target: Point, max_force: f32) -> Result<()> {
        let joint = self.find_drag(joint)?;
        let drag = (check::point("target", target)?, check::not_negative("max_force", max_force)?);
        self.change_controls(joint, |controls| (controls.options.anchors[0], controls.axes[0].def.max_force) = drag);
        Ok(())
    }

    /// A drag joint's target and greatest force. At first the target is the point that it holds.
    pub fn joint_drag(&self, joint: Joint) -> Result<(Point, f32)> {
        let controls = self.controls(self.find_drag(joint)?);
        Ok((controls.options.anchors[0], controls.axes[0].def.max_force))
    }

    fn find_drag(&self, joint: Joint) -> Result<u32> {
        let index = self.state.joints.find("joint", joint)?;
        if u32::from(self.state.joints[index].kind) == JOINT_DRAG {
            return Ok(index);
        }
        let message = format_args!("joint is {:#x}, of another kind; expected a drag joint", joint.id);
        Err(Error::new(Cause::Incompatible, message).about(joint.id))
    }

    pub(super) fn controls(&self, joint: u32) -> Cow<'_, Controls> {
        match self.state.joints[joint].controls {
            NONE => Cow::Owned(Controls::default()),
            controls => Cow::Borrowed(&self.state.controls[controls]),
        }
    }

    /// Setting what is already set wakes nothing, so a script may do it every frame.
    pub(super) fn change_controls(&mut self, joint: u32, change: impl FnOnce(&mut Controls)) {
        let record = &mut self.state.joints[joint];
        if record.controls == NONE {
            record.controls = self.state.controls.insert(Controls::default());
            self.state.graph_changed = true;
        }
        let controls = &mut self.state.controls[record.controls];
        let old = controls.clone();
        change(controls);

        controls.used_axes = controls.axes_in_use(record);
        let was_driven = std::mem::replace(&mut record.is_driven, controls.is_driven());
        self.state.graph_changed |= was_driven != record.is_driven;
        if *controls != old {
            sleep::wake_joined(&mut self.state, joint);
        }
    }

    pub(super) fn destroy_joint(&mut self, joint: u32) {
        self.detach_joint(joint);
        self.drop_controls(joint);
        self.state.joints.remove(joint);
    }

    /// Disables the joints that the solver found overloaded.
    pub(super) fn break_joints(&mut self) {
        self.state.broken_joints.sort_unstable();
        for index in 0..self.state.broken_joints.len() {
            let joint = Id::unpack(self.state.broken_joints[index].id).index;
            self.disturb_joined(joint);
            colours::uncolour_joint(&mut self.state, joint);
            (self.state.joints[joint].is_enabled, self.state.joints[joint].cached) = Default::default();
        }
    }

    pub(super) fn check_joint(&self, def: &JointDef) -> Result<(JointDef, [u32; 2])> {
        let find =
            |name: &str, body: Body| if body.id == 0 { Ok(WORLD_BODY) } else { self.state.bodies.find(name, body) };
        let (def, bodies) = (def.checked()?, [find("def.body_a", def.body_a)?, find("def.body_b", def.body_b)?]);
        if bodies[0] == bodies[1] {
            let message =
                format_args!("def.body_b is {:#x}, as def.body_a is; expected two different bodies", def.body_b.id);
            return Err(Error::new(Cause::Incompatible, message));
        }
        if def.kind == JOINT_DRAG && bodies[0] != WORLD_BODY {
            let message = format_args!("def.body_a is {:#x}; expected null, as a drag pulls body_b", def.body_a.id);
            return Err(Error::new(Cause::Incompatible, message));
        }
        Ok((def, bodies))
    }

    fn attach_joint(&mut self, joint: u32, def: &JointDef, bodies: [u32; 2]) {
        let record = &mut self.state.joints[joint];
        (record.kind, record.locked_axes) = (def.kind as u8, JointRecord::locks_of(def));
        (record.bodies, record.frames, record.user_data) = (bodies, [def.frame_a, def.frame_b], def.user_data);
        (record.collide_connected, record.is_enabled) = (def.collide_connected == 1, def.is_enabled == 1);
        let options = JointOptions::of(def);
        // The two commonest kinds have no turns to count, and so go without until something is set.
        if record.controls != NONE
            || options != JointOptions::default()
            || !matches!(def.kind, JOINT_BALL | JOINT_FIXED)
        {
            self.change_controls(joint, |controls| controls.options = options);
        }
        joints::link(&mut self.state, joint);
        self.disturb_joined(joint);
    }

    fn detach_joint(&mut self, joint: u32) {
        self.disturb_joined(joint);
        joints::unlink(&mut self.state, joint);
    }

    fn drop_controls(&mut self, joint: u32) {
        let controls = std::mem::replace(&mut self.state.joints[joint].controls, NONE);
        self.state.joints[joint].is_driven = false;
        if controls != NONE {
            self.state.controls.remove(controls);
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
