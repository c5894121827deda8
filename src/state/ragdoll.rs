//! A ragdoll. Its bodies and joints are ordinary ones, which the caller may change or remove.

use super::State;
use crate::api::{Body, Joint, RagdollDrive};
use crate::math::{Pose, Quat};

#[derive(Debug, Default)]
pub(crate) struct Ragdoll {
    /// The body of its first bone.
    pub root: u32,
    /// As in its def.
    pub joint_friction: f32,
    /// The seconds since the step that was to reach the last targets ended.
    pub target_age: f32,
    /// Whether it has been given targets since the last step.
    pub has_new_targets: bool,
    /// Whether the next step must aim its springs again.
    pub needs_aim: bool,
    pub bones: Vec<Bone>,
}

impl Clone for Ragdoll {
    fn clone(&self) -> Self {
        Ragdoll { bones: self.bones.clone(), ..*self }
    }

    /// Reuses the list of bones, so that saving and restoring need not allocate.
    fn clone_from(&mut self, source: &Self) {
        self.bones.clone_from(&source.bones);
        *self = Ragdoll { bones: std::mem::take(&mut self.bones), ..*source };
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bone {
    pub body: Body,
    pub joint: Joint,
    pub parent: u32,
    pub drive: RagdollDrive,
    pub target: Pose,
    /// That of the target before, which gives the target's spin.
    pub last_rotation: Quat,
}

impl State {
    /// Where the ragdoll whose root is a body is among them, or would be.
    pub fn find_ragdoll(&self, body: u32) -> Result<usize, usize> {
        self.ragdolls.binary_search_by_key(&body, |ragdoll| ragdoll.root)
    }
}
