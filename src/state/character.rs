//! A character.

use super::{Kind, State};
use crate::api::{CharacterDef, CharacterInput, CharacterState, Collider};
use crate::math::{Pose, Vec3};

#[derive(Clone, Debug, Default)]
pub(crate) struct Character {
    pub body: u32,
    pub capsule: Collider,
    /// Carries its footing to the solver. No handle names it.
    pub joint: u32,
    pub def: CharacterDef,
    pub input: CharacterInput,
    pub report: CharacterState,
    /// As the controller left the body. A difference is the caller's doing.
    pub pose: Pose,
    pub velocity: Vec3,
    /// The level velocity that its input asked for then.
    pub pace: Vec3,
    /// Where the ground's body was then.
    pub ground_pose: Pose,
    /// Out of the ground at the capsule. On an edge it is steeper than the reported normal.
    pub contact_normal: Vec3,
    /// How fast the ground's surface runs over its body.
    pub belt: Vec3,
    /// How far above the feet the ground is, which is where a step is measured from.
    pub level: f32,
    /// Whether the ground must be found again before it is used.
    pub is_stale: bool,
    /// Whether a force, an impulse or a joint acts on it in this step.
    pub is_struck: bool,
    /// As much of its ground's velocity as its feet have caught up with. A light body gives it no more.
    pub drift: Vec3,
}

impl Character {
    pub fn height(&self) -> f32 {
        if self.report.is_crouching == 1 { self.def.crouch_height } else { self.def.height }
    }
}

impl State {
    /// Where a body's character is among them, or would be.
    pub fn find_character(&self, body: u32) -> Result<usize, usize> {
        self.characters.binary_search_by_key(&body, |character| character.body)
    }

    /// Whether a pair is none of the solver's business, as a character's own sweeps keep the two apart.
    #[inline]
    pub fn is_left_to_character(&self, colliders: [u32; 2]) -> bool {
        !self.characters.is_empty()
            && colliders.iter().all(|&collider| {
                let body = &self.bodies[self.colliders[collider].body];
                body.kind == Kind::Static || body.kind == Kind::Dynamic && self.movers[body.mover].walks_freely
            })
    }
}
