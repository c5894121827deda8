//! Building ragdolls, driving them and reading them.

use super::World;
use crate::api::*;
use crate::control::ragdoll::{self, Aim, Limb, Rigged};
use crate::error::{Cause, Error, Result};
use crate::geometry::Geometry;
use crate::math::{Frame, Pose, Real};
use crate::state::{Bone, Kind, Ragdoll};

const ANGULAR_AXES: std::ops::RangeInclusive<usize> = AXIS_ANGULAR_X as usize..=AXIS_ANGULAR_Z as usize;
/// Targets that come more seconds than this after the last ones imply no speed worth having.
const STALE_TARGETS: f32 = 1e3;

impl World {
    /// Builds a limp ragdoll: for each bone a body with a capsule, and a joint to its parent. It returns the first
    /// bone's body, which names the ragdoll. Each part is an ordinary one, and can be changed or removed.
    pub fn add_ragdoll(&mut self, def: &RagdollDef, bones: &[BoneDef]) -> Result<Body> {
        let def = def.checked()?;
        BoneDef::check_all(bones)?;
        let rigged = ragdoll::rig(&def, bones)?;
        let density = def.mass / rigged.iter().map(Rigged::volume).sum::<f32>();
        let collider_def = ColliderDef { density, category: def.category, mask: def.mask, ..ColliderDef::default() };
        check::not_negative("the density that def.mass gives bones", density)?;
        let capsules: Vec<Geometry> =
            rigged.iter().map(|it| Geometry::capsule(it.radius, it.half_length)).collect::<Result<_>>()?;
        self.check_memory_for_bones(bones.len())?;

        let (mut built, mut colliders) = (Vec::<Bone>::new(), Vec::new());
        for ((bone, rig), capsule) in bones.iter().zip(&rigged).zip(&capsules) {
            let (pose, user_data) = (check::pose("pose", &bone.pose)?, bone.user_data);
            let body = self.add_checked_body(&BodyDef { pose, user_data, ..BodyDef::default() });
            let collider = self.add_collider_reserved(
                body,
                capsule,
                &ColliderDef { frame: rig.frame, user_data, ..collider_def },
            )?;
            for (index, &other) in colliders.iter().enumerate().filter(|&(index, _)| index != bone.parent as usize) {
                if def.has_self_collision == 0 || rig.touches(&rigged[index]) {
                    self.set_pair_ignored(collider, other, true)?;
                }
            }
            colliders.push(collider);
            let joint = built.get(bone.parent as usize).map(|parent| self.join_bones([parent.body, body], rig));
            let (joint, parent) = (joint.unwrap_or_default(), bone.parent);
            built.push(Bone { body, joint, parent, target: pose, last_rotation: pose.rotation, ..Bone::default() });
        }
        let (handle, joint_friction) = (built[0].body, def.joint_friction);
        let root = Id::unpack(handle.id).index;
        let (Ok(place) | Err(place)) = self.state.find_ragdoll(root);
        let ragdoll = Ragdoll { root, joint_friction, target_age: STALE_TARGETS, bones: built, ..Ragdoll::default() };
        self.state.ragdolls.insert(place, ragdoll);
        self.set_ragdoll_drive(handle, 0, &RagdollDrive::default()).map(|()| handle)
    }

    fn join_bones(&mut self, [body_a, body_b]: [Body; 2], rig: &Rigged) -> Joint {
        let bodies = [body_a, body_b].map(|body| Id::unpack(body.id).index);
        let def = self.anchored(
            &JointDef { kind: rig.joint_kind, body_a, body_b, ..JointDef::default() },
            bodies,
            &rig.joint_pose,
            None,
        );
        let joint = self.add_checked_joint(&def, bodies);
        let count = if rig.joint_kind == JOINT_HINGE { 1 } else { 3 };
        self.change_controls(Id::unpack(joint.id).index, |controls| {
            for (axis, [lower, upper]) in controls.axes[ANGULAR_AXES].iter_mut().zip(rig.limits).take(count) {
                axis.def = AxisDef::limited(lower, upper);
            }
        });
        joint
    }

    /// Removes every body that a ragdoll still has. Removing only its first bone's leaves the rest as plain bodies.
    pub fn remove_ragdoll(&mut self, ragdoll: Body) -> Result<()> {
        for bone in self.state.ragdolls.remove(self.find_ragdoll(ragdoll)?).bones.iter().rev() {
            if self.has_body(bone.body) {
                self.remove_body(bone.body)?;
            }
        }
        Ok(())
    }

    /// The first body of every ragdoll.
    pub fn ragdolls(&self) -> impl Iterator<Item = Body> {
        self.state.ragdolls.iter().map(|ragdoll| self.state.bodies.handle(ragdoll.root))
    }

    /// Where each bone is, in the order of the skeleton.
    pub fn ragdoll_bones(&self, ragdoll: Body) -> Result<impl Iterator<Item = BoneState>> {
        let bones = &self.state.ragdolls[self.find_ragdoll(ragdoll)?].bones;
        Ok(bones.iter().map(|bone| {
            let pose = self.bone_pose(bones, bone);
            BoneState {
                body: Some(bone.body).filter(|&body| self.has_body(body)).unwrap_or_default(),
                joint: Some(bone.joint).filter(|&joint| self.has_joint(joint)).unwrap_or_default(),
                pose,
                local: bones
                    .get(bone.parent as usize)
                    .map_or(Frame::IDENTITY, |parent| self.bone_pose(bones, parent).frame_of(&pose)),
                parent: bone.parent,
            }
        }))
    }

    fn bone_pose(&self, bones: &[Bone], bone: &Bone) -> Pose {
        let mut carrier = bone;
        loop {
            match (self.state.bodies.get(carrier.body), bones.get(carrier.parent as usize)) {
                (Some(body), _) if carrier.body == bone.body => return self.state.bodies[body].pose,
                (Some(body), _) => return self.state.bodies[body].pose.carry(&carrier.target.frame_of(&bone.target)),
                (None, Some(parent)) => carrier = parent,
                (None, None) => return bone.target,
            }
        }
    }

    /// What moves a bone.
    pub fn ragdoll_drive(&self, ragdoll: Body, bone: u32) -> Result<RagdollDrive> {
        let bones = &self.state.ragdolls[self.find_ragdoll(ragdoll)?].bones;
        Ok(bones[check::within("bone", bone, 0, bones.len() as u32 - 1)? as usize].drive)
    }

    /// Sets what moves a bone and all that hang from it, so with bone 0 the whole ragdoll. Each keeps its velocity. The
    /// springs are made for the masses that the bodies have now.
    pub fn set_ragdoll_drive(&mut self, ragdoll: Body, bone: u32, drive: &RagdollDrive) -> Result<()> {
        let (index, drive) = (self.find_ragdoll(ragdoll)?, self.ragdoll_drive(ragdoll, bone).and(drive.checked())?);
        let record = &mut self.state.ragdolls[index];
        record.needs_aim = true;
        let (friction, limbs) = (record.joint_friction, Limb::all_of(&self.state, &self.state.ragdolls[index]));
        let mut is_chosen = vec![false; limbs.len()];
        for (place, limb) in limbs.iter().enumerate().skip(bone as usize) {
            let own = &mut self.state.ragdolls[index].bones[place];
            is_chosen[place] = place == bone as usize || is_chosen[own.parent as usize];
            if !is_chosen[place] {
                continue;
            }
            own.drive = drive;
            let Bone { body, joint, .. } = *own;
            self.set_body_kind(body, if drive.mode == RAGDOLL_KEYFRAMED { BODY_KINEMATIC } else { BODY_DYNAMIC }).ok();
            if let Some(joint) = self.state.joints.get(joint) {
                let record = self.state.joints[joint].clone();
                self.change_controls(joint, |controls| {
                    for axis in ANGULAR_AXES.filter(|&axis| !record.is_locked(axis)) {
                        limb.set_axis(&mut controls.axes[axis].def, &drive, friction);
                    }
                });
            }
        }
        Ok(())
    }

    /// Gives each bone the pose in the world that it is to have when the next step ends. A keyframed bone goes there. A
    /// powered one turns toward it as seen from its parent's, at the speed that the last two targets imply.
    pub fn set_ragdoll_targets(&mut self, ragdoll: Body, poses: &[Pose]) -> Result<()> {
        let index = self.find_ragdoll(ragdoll)?;
        let record = &mut self.state.ragdolls[index];
        check::each("poses", poses, |pose| check::pose("pose", pose))?;
        check::within("the count of poses", poses.len() as f64, record.bones.len() as f64, record.bones.len() as f64)?;
        for (bone, pose) in record.bones.iter_mut().zip(poses) {
            bone.target = check::pose("pose", pose)?;
        }
        (record.has_new_targets, record.needs_aim) = (true, true);
        Ok(())
    }

    /// Passes the ragdolls' targets on to their bodies and joints, for a step of this length.
    pub(super) fn aim_ragdolls(&mut self, step: f32) {
        let mut ragdolls = std::mem::take(&mut self.state.ragdolls);
        for ragdoll in &mut ragdolls {
            let interval = (ragdoll.target_age + step).at_most(STALE_TARGETS);
            let is_new = std::mem::take(&mut ragdoll.has_new_targets);
            ragdoll.target_age = if is_new { 0.0 } else { interval };
            // Once more after new targets, to stop.
            if std::mem::replace(&mut ragdoll.needs_aim, is_new) {
                ragdoll.bones.iter().for_each(|bone| self.aim_bone(&ragdoll.bones, bone, interval, step));
                ragdoll.bones.iter_mut().for_each(|bone| bone.last_rotation = bone.target.rotation);
            }
        }
        self.state.ragdolls = ragdolls;
    }

    fn aim_bone(&mut self, bones: &[Bone], bone: &Bone, interval: f32, step: f32) {
        let is_kinematic =
            self.state.bodies.get(bone.body).is_some_and(|body| self.state.bodies[body].kind == Kind::Kinematic);
        if bone.drive.mode == RAGDOLL_KEYFRAMED && is_kinematic {
            self.set_target_pose(bone.body, &bone.target).ok();
        }
        if let Some(joint) = self.state.joints.get(bone.joint).filter(|_| bone.drive.mode == RAGDOLL_POWERED) {
            let aim = Aim::between(&self.state.joints[joint], [&bones[bone.parent as usize], bone], interval, step);
            self.change_controls(joint, |controls| {
                controls.target_rotation = Some(aim.rotation);
                (controls.axes[ANGULAR_AXES].iter_mut().zip(aim.spin.to_array()))
                    .for_each(|(axis, speed)| axis.def.target_speed = speed);
            });
        }
    }

    /// Does nothing to a body that is not the first of a ragdoll.
    pub(super) fn forget_ragdoll(&mut self, body: u32) {
        if let Ok(index) = self.state.find_ragdoll(body) {
            self.state.ragdolls.remove(index);
        }
    }

    fn find_ragdoll(&self, ragdoll: Body) -> Result<usize> {
        self.state.find_ragdoll(self.state.bodies.find("ragdoll", ragdoll)?).map_err(|_| {
            let message =
                format_args!("ragdoll is {:#x}, which is another body; expected a ragdoll's first", ragdoll.id);
            Error::new(Cause::Incompatible, message).about(ragdoll.id)
        })
    }
}
