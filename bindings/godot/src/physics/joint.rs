//! Joints. One is in a world while both its bodies are.

use super::Physics;
use super::joint_kinds::{JointKind, Values};
use crate::convert::{self, Placement, basis, finite_vector, vec3};
use crate::log::{self, Result};
use dolmen::*;
use godot::builtin::{Rid, Transform3D, Vector3};
use godot::classes::Engine;
use godot::obj::Singleton;
use std::f32::consts::{FRAC_1_SQRT_2, TAU};

/// Takes x, about which dolmen's hinge turns, to z, about which Godot's does.
const HINGE_AXIS: Quat = Quat::new(0.0, -FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);
/// A parameter that is this near its default has only been rounded.
const SAME_AMOUNT: f32 = 1e-5;

#[derive(Default)]
pub struct Joint {
    pub kind: JointKind,
    pub priority: i32,
    /// A joint's node always says, and a physical bone never does. Bones overlap where they join, and a contact there would
    /// jam the joint, so until it is said the two do not collide.
    pub disables_collisions: Option<bool>,
    /// The second is invalid for a joint to the world.
    bodies: Option<[(Rid, Placement); 2]>,
    /// One for each axis of a generic joint, and one for any other.
    values: Vec<Values>,
    /// Its space, and its handle in that space's world.
    pub(super) built: Option<(Rid, dolmen::Joint)>,
}

impl Physics {
    pub fn create_joint(&mut self) -> Result<Option<Rid>> {
        Ok(Some(self.joints.insert(|_| Joint { priority: 1, ..Joint::default() })))
    }

    pub fn joint(&self, rid: Rid) -> Result<&Joint> {
        self.joints.get(rid)
    }

    pub fn clear_joint(&mut self, rid: Rid) -> Result {
        let joint = self.joints.get_mut(rid)?;
        (joint.kind, joint.values) = (JointKind::None, Vec::new());
        for (body, _) in joint.bodies.take().into_iter().flatten() {
            if let Some(object) = self.objects.find_mut(body) {
                object.body.joints.retain(|&joint| joint != rid);
            }
        }
        self.sync_joint(rid)
    }

    pub fn make_joint(&mut self, rid: Rid, kind: JointKind, ends: [(Rid, Transform3D); 2]) -> Result {
        let [(a, frame_a), (b, frame_b)] = ends;
        let bodies = [(a, Placement::of(&frame_a)?), (b, Placement::of(&frame_b)?)];
        let held: Vec<Rid> = [a].into_iter().chain(b.is_valid().then_some(b)).collect();
        held.iter().try_for_each(|&body| self.body(body).map(drop))?;
        if a == b {
            return Err("both ends are on one body".into());
        }
        self.clear_joint(rid)?;
        held.iter().try_for_each(|&body| self.body_mut(body).map(|body| body.joints.push(rid)))?;
        let joint = self.joints.get_mut(rid)?;
        (joint.kind, joint.bodies, joint.values) = (kind, Some(bodies), kind.defaults());
        self.sync_joint(rid)
    }

    /// A hinge, from a point and an axis in each body.
    pub fn make_simple_hinge(&mut self, rid: Rid, ends: [(Rid, Vector3, Vector3); 2]) -> Result {
        let axis = |axis: Vector3| axis.try_normalized().map(vec3).ok_or("an axis has no length");
        let [(a, pivot_a, axis_a), (b, pivot_b, axis_b)] = ends;
        let first = Quat::from_arc(vec3(Vector3::BACK), axis(axis_a)?);
        let second = Quat::from_arc(axis(axis_a)?, axis(axis_b)?) * first;
        let ends = [(a, Transform3D::new(basis(first), pivot_a)), (b, Transform3D::new(basis(second), pivot_b))];
        self.make_joint(rid, JointKind::Hinge, ends)
    }

    fn joint_of_kind(&self, rid: Rid, kind: JointKind) -> Result<&Joint> {
        let joint = self.joints.get(rid)?;
        if joint.kind == kind { Ok(joint) } else { Err(format!("the joint is no {}", kind.node()).into()) }
    }

    pub fn pin_anchor(&self, rid: Rid, end: usize) -> Result<Vector3> {
        Ok(self.joint_of_kind(rid, JointKind::Pin)?.bodies.map_or(Vector3::ZERO, |bodies| bodies[end].1.origin))
    }

    pub fn set_pin_anchor(&mut self, rid: Rid, end: usize, anchor: Vector3) -> Result {
        self.joint_of_kind(rid, JointKind::Pin)?;
        if let Some(bodies) = &mut self.joints.get_mut(rid)?.bodies {
            bodies[end].1.origin = finite_vector(anchor)?;
        }
        self.sync_joint(rid)
    }

    fn values(&self, rid: Rid, kind: JointKind, axis: i32) -> Result<&Values> {
        let values = &self.joint_of_kind(rid, kind)?.values;
        Ok(&values[convert::index(axis, values.len())?])
    }

    pub fn joint_parameter(&self, rid: Rid, kind: JointKind, axis: i32, parameter: i32) -> Result<f32> {
        convert::constant(parameter, &self.values(rid, kind, axis)?.amounts)
    }

    pub fn joint_flag(&self, rid: Rid, kind: JointKind, axis: i32, flag: i32) -> Result<bool> {
        convert::constant(flag, &self.values(rid, kind, axis)?.flags)
    }

    pub fn set_joint_parameter(&mut self, rid: Rid, kind: JointKind, axis: i32, parameter: i32, value: f32) -> Result {
        if value.is_nan() {
            return Err("the value is not a number".into());
        }
        if self.joint_parameter(rid, kind, axis, parameter)? == value {
            return Ok(());
        }
        self.joints.get_mut(rid)?.values[axis as usize].amounts[parameter as usize] = value;
        match kind.parameters()[parameter as usize] {
            (default, Some(name)) if (value - default).abs() > SAME_AMOUNT => {
                log::warn_once(&format!("the {name} of a {} has no effect.", kind.node()));
                Ok(())
            }
            _ => self.sync_joint(rid),
        }
    }

    pub fn set_joint_flag(&mut self, rid: Rid, kind: JointKind, axis: i32, flag: i32, is_on: bool) -> Result {
        if self.joint_flag(rid, kind, axis, flag)? == is_on {
            return Ok(());
        }
        self.joints.get_mut(rid)?.values[axis as usize].flags[flag as usize] = is_on;
        self.sync_joint(rid)
    }

    pub fn set_joint_priority(&mut self, rid: Rid, priority: i32) -> Result {
        if priority != 1 {
            log::warn_once("Joint3D.solver_priority has no effect.");
        }
        self.joints.get_mut(rid).map(|joint| joint.priority = priority)
    }

    /// By way of collision exceptions, which is how a joint's node later takes it back.
    pub fn disable_joint_collisions(&mut self, rid: Rid, is_disabled: bool) -> Result {
        let joint = self.joints.get_mut(rid)?;
        joint.disables_collisions = Some(is_disabled);
        let Some([(a, _), (b, _)]) = joint.bodies else { return Ok(()) };
        if self.objects.has(a) && self.objects.has(b) {
            self.set_exception(a, b, is_disabled)?;
            self.set_exception(b, a, is_disabled)?;
        }
        self.sync_joint(rid)
    }

    /// What a joint applied in the last step to its second body, or to its only one.
    pub fn joint_reaction(&self, rid: Rid) -> Result<Reaction> {
        let Some((space, joint)) = self.joints.get(rid)?.built else { return Ok(Reaction::default()) };
        Ok(self.spaces.get(space)?.world.joint_reaction(joint)?)
    }

    pub(super) fn sync_joints_of(&mut self, body: Rid) -> Result {
        self.objects.get(body)?.body.joints.clone().into_iter().try_for_each(|joint| self.sync_joint(joint))
    }

    pub(super) fn sync_joint(&mut self, rid: Rid) -> Result {
        let ends = self.ends_of(self.joints.get(rid)?);
        let joint = self.joints.get_mut(rid)?;
        let Some((space, mut def)) = ends else {
            let Some((space, handle)) = joint.built.take() else { return Ok(()) };
            return Ok(self.spaces.get_mut(space)?.world.remove_joint(handle)?);
        };
        let axes = joint.kind.axes(&joint.values, Engine::singleton().get_physics_ticks_per_second() as f32);
        def.locked_axes = (0..).zip(&axes).filter(|(_, axis)| axis.is_none()).map(|(axis, _)| 1 << axis).sum();
        // These two are lighter than a joint of six axes with the same locks.
        def.kind = match joint.kind {
            JointKind::Pin => JOINT_BALL,
            _ if axes.iter().all(Option::is_none) => JOINT_FIXED,
            _ => JOINT_SIX_AXIS,
        };
        (def.user_data, def.collide_connected) = (rid.to_u64(), joint.disables_collisions.is_some().into());
        def.has_square_swing = (joint.kind == JointKind::Generic6Dof).into();

        let world = &mut self.spaces.get_mut(space)?.world;
        let handle = match joint.built {
            Some((_, handle)) => world.set_joint_def(handle, &def).map(|()| handle)?,
            None => joint.built.insert((space, world.add_joint(&def)?)).1,
        };
        for (axis, mut def) in (0..).zip(axes).filter_map(|(axis, def)| Some((axis, def?))) {
            if axis >= AXIS_ANGULAR_X {
                keep_to_nearest_turn(&mut def, world.joint_position(handle, axis)?);
            }
            if world.joint_axis(handle, axis)? != def {
                world.set_joint_axis(handle, axis, &def)?;
            }
        }
        Ok(())
    }

    /// A joint's space and a def with its bodies and frames, if all its bodies are in one space.
    fn ends_of(&self, joint: &Joint) -> Option<(Rid, JointDef)> {
        let [first, second] = joint.bodies?;
        // The world comes first, as it does in Godot's Jolt, so that a limit or a motor is about the body's own motion.
        let ends = if second.0.is_valid() { [first, second] } else { [second, first] };
        let (space, mut def) = (self.objects.find(first.0)?.home?.space, JointDef::default());
        let [a, b] = ends.map(|(rid, mut frame)| {
            if joint.kind == JointKind::Hinge {
                frame.rotation = frame.rotation * HINGE_AXIS;
            }
            if rid.is_invalid() {
                return Some((dolmen::Body::default(), frame.frame()));
            }
            let object = self.objects.find(rid)?;
            frame.origin *= object.placement.scale;
            object.home.filter(|home| home.space == space).map(|home| (home.body, frame.frame()))
        });
        ((def.body_a, def.frame_a), (def.body_b, def.frame_b)) = (a?, b?);
        Some((space, def))
    }
}

/// Dolmen counts whole turns and Godot does not, so a wheel that is given a limit or a spring must not unwind.
fn keep_to_nearest_turn(def: &mut AxisDef, angle: f32) {
    let turns_from = |middle: f32| TAU * ((angle - middle) / TAU).round();
    let is_limited = def.has_limit == 1;
    if is_limited && def.upper - def.lower >= TAU {
        return;
    }
    let shift = turns_from(if is_limited { 0.5 * (def.lower + def.upper) } else { def.target_position });
    if is_limited {
        (def.lower, def.upper) = (def.lower + shift, def.upper + shift);
    }
    if def.drive == DRIVE_SPRING {
        def.target_position += shift;
    }
}
