//! A skeleton, and the ragdoll that is built from it.

use super::{Body, Joint, MAX_BONES, NO_INDEX, check};
use crate::error::{Cause, Error, Result};
use crate::math::{Frame, Pose, Vec3};

/// A bone of no special kind, such as one of a tail. It swings 35 degrees any way.
pub const BONE_OTHER: u32 = 0;
/// The pelvis, or a bone of the spine.
pub const BONE_SPINE: u32 = 1;
/// The head, on its neck.
pub const BONE_HEAD: u32 = 2;
/// It hangs from a shoulder.
pub const BONE_UPPER_ARM: u32 = 3;
/// It hinges forward at an elbow.
pub const BONE_FOREARM: u32 = 4;
/// It hangs from a wrist.
pub const BONE_HAND: u32 = 5;
/// It hangs from a hip.
pub const BONE_THIGH: u32 = 6;
/// It hinges backward at a knee.
pub const BONE_SHIN: u32 = 7;
/// It points forward from an ankle.
pub const BONE_FOOT: u32 = 8;

/// Only its limits and a little friction hold the bone.
pub const RAGDOLL_LIMP: u32 = 0;
/// Springs turn the bone toward its target, relative to its parent. Nothing holds a powered root up.
pub const RAGDOLL_POWERED: u32 = 1;
/// The bone is kinematic, and goes to its target in the world.
pub const RAGDOLL_KEYFRAMED: u32 = 2;

/// What all the bones of a ragdoll share.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RagdollDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Of the whole, in kg from 0.001 to 1e9. The bones share it by their volumes. Default 75.
    pub mass: f32,
    /// Of each collider. Default 1.
    pub category: u64,
    /// Default all bits.
    pub mask: u64,
    /// From the feet to the head as the skeleton is given, of unit length. Default y.
    pub up: Vec3,
    /// The way that it then faces, of unit length and at right angles to `up`. Default z.
    pub forward: Vec3,
    /// The friction in a limp joint, as a share of the torque that holds its limb level on Earth. Default 0.03.
    pub joint_friction: f32,
    /// Whether its bones collide, but for those that are joined or that touch as the skeleton is given. Default 1.
    pub has_self_collision: u32,
}

impl Default for RagdollDef {
    fn default() -> Self {
        RagdollDef {
            struct_size: size_of::<Self>() as u32,
            mass: 75.0,
            category: 1,
            mask: u64::MAX,
            up: Vec3::Y,
            forward: Vec3::Z,
            joint_friction: 0.03,
            has_self_collision: 1,
        }
    }
}

impl RagdollDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        let (up, forward) = (check::direction("def.up", self.up)?, check::direction("def.forward", self.forward)?);
        check::square_to_up(forward, up)?;
        check::within("def.mass", self.mass, 1e-3, 1e9)?;
        check::within("def.joint_friction", self.joint_friction, 0.0, 1e3)?;
        check::flag("def.has_self_collision", self.has_self_collision)?;
        Ok(RagdollDef { up, forward, ..*self })
    }
}

/// One bone of a skeleton that stands in a T or an A. Its own axes may point any way.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// The index of an earlier bone, or for the first `DOLMEN_NO_INDEX`, the default.
    pub parent: u32,
    /// In the world, with its origin at the joint to its parent. It becomes the pose of the bone's body.
    pub pose: Pose,
    /// For its body and its collider. Default 0.
    pub user_data: u64,
    /// Where its capsule ends, in metres and its own axes. Default 0, for at the child that is most in line with it, or for
    /// a last bone as its kind suggests.
    pub tip: Vec3,
    /// Of its capsule, in metres up to 1,000. Default 0, for what suits its kind and the skeleton's size.
    pub radius: f32,
    /// A `DOLMEN_BONE_*` constant, which picks the joint to its parent and that joint's limits. Default other.
    pub kind: u32,
    /// Must be 0.
    pub(crate) reserved: u32,
}

impl Default for BoneDef {
    fn default() -> Self {
        BoneDef {
            struct_size: size_of::<Self>() as u32,
            parent: NO_INDEX,
            pose: Pose::default(),
            user_data: 0,
            tip: Vec3::ZERO,
            radius: 0.0,
            kind: BONE_OTHER,
            reserved: 0,
        }
    }
}

impl BoneDef {
    /// No bone is farther than this from its parent along an axis, in metres.
    const LONGEST: f32 = 1e3;

    pub(crate) fn check_all(bones: &[BoneDef]) -> Result<()> {
        check::within("the count of bones", bones.len() as f64, 1.0, MAX_BONES.into())?;
        check::each("bones", bones.iter().enumerate(), |(index, bone)| {
            check::pose("pose", &bone.pose)?;
            check::vector_within("tip", bone.tip, Self::LONGEST)?;
            check::within("radius", bone.radius, 0.0, Self::LONGEST)?;
            check::constant("kind", bone.kind, BONE_FOOT + 1, "DOLMEN_BONE_")?;
            check::within("reserved", bone.reserved, 0, 0)?;
            match bones[..index].get(bone.parent as usize) {
                None if index == 0 && bone.parent == NO_INDEX => Ok(()),
                None => {
                    let expected = if index == 0 { "DOLMEN_NO_INDEX" } else { "the index of an earlier bone" };
                    Err(Error::new(Cause::OutOfRange, format_args!("parent is {}; expected {expected}", bone.parent)))
                }
                Some(parent) => {
                    let offset = (bone.pose.position - parent.pose.position).to_f32();
                    check::vector_within("pose.position less its parent's", offset, Self::LONGEST).map(drop)
                }
            }
        })
    }
}

/// What moves a bone of a ragdoll.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RagdollDrive {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// A `DOLMEN_RAGDOLL_*` constant. Default limp.
    pub mode: u32,
    /// Of a powered bone's spring, for the whole limb that it carries, in Hz up to 1,000. Default 15.
    pub frequency: f32,
    /// Up to 100. Default 1.
    pub damping_ratio: f32,
    /// Multiplies the torque that holds the limb level on Earth, to give the most that the spring applies. Default 20.
    pub strength: f32,
}

impl Default for RagdollDrive {
    fn default() -> Self {
        let struct_size = size_of::<Self>() as u32;
        RagdollDrive { struct_size, mode: RAGDOLL_LIMP, frequency: 15.0, damping_ratio: 1.0, strength: 20.0 }
    }
}

impl RagdollDrive {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::constant("drive.mode", self.mode, RAGDOLL_KEYFRAMED + 1, "DOLMEN_RAGDOLL_")?;
        check::within("drive.frequency", self.frequency, 0.0, 1e3)?;
        check::within("drive.damping_ratio", self.damping_ratio, 0.0, 100.0)?;
        check::within("drive.strength", self.strength, 0.0, 1e6)?;
        Ok(RagdollDrive { struct_size: size_of::<Self>() as u32, ..*self })
    }
}

/// Where a bone of a ragdoll is, and what it is made of.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BoneState {
    /// Null if it has been removed. The bone then keeps its target's place on its parent.
    pub body: Body,
    /// To its parent. Null for the root, or if it has been removed.
    pub joint: Joint,
    /// In the world.
    pub pose: Pose,
    /// In its parent. The identity for the root.
    pub local: Frame,
    /// As in its def.
    pub parent: u32,
}
