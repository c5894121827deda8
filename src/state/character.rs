//! A character.

use super::{Kind, MotionState, State};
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
    /// The velocity at which it moves away from the characters that it overlaps.
    pub separation: Vec3,
    /// What its sweeps left it touching, nearest first. Those that are not in use have a null collider.
    pub contacts: [CharacterContact; CHARACTER_CONTACTS],
}

/// The ground, two walls and a ceiling.
pub(crate) const CHARACTER_CONTACTS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CharacterContact {
    pub collider: Collider,
    /// From the feet, in world axes.
    pub offset: Vec3,
    /// Toward the character.
    pub normal: Vec3,
    pub gap: f32,
    pub child: u32,
    pub material: u16,
}

impl Character {
    pub fn height(&self) -> f32 {
        if self.report.is_crouching == 1 { self.def.crouched_height() } else { self.def.height }
    }

    pub fn contact_with(&self, collider: Collider) -> Option<&CharacterContact> {
        self.contacts.iter().find(|contact| contact.collider == collider)
    }
}

impl State {
    /// Where a body's character is among them, or would be.
    pub fn find_character(&self, body: u32) -> Result<usize, usize> {
        self.characters.binary_search_by_key(&body, |character| character.body)
    }

    /// Whether a pair is none of the solver's business, as a character's own sweeps keep the two apart, or both are
    /// soft.
    #[inline]
    pub fn is_left_to_character(&self, colliders: [u32; 2]) -> bool {
        let are_both = |holds: fn(Kind, &MotionState) -> bool| {
            let mut bodies = colliders.iter().map(|&collider| &self.bodies[self.colliders[collider].body]);
            bodies.all(|body| holds(body.kind, &self.motions[body.motion]))
        };
        !self.characters.is_empty()
            && (are_both(|kind, motion| kind == Kind::Static || kind == Kind::Dynamic && motion.walks_freely)
                || are_both(|_, motion| motion.is_soft && motion.is_dynamic))
    }

    /// The character whose capsule is one of two colliders and whose sweeps have left it touching the other, and which
    /// of the two is its capsule.
    pub fn character_touching(&self, colliders: [u32; 2]) -> Option<(usize, &Character)> {
        (0..2).find_map(|side| {
            let character = &self.characters[self.find_character(self.colliders[colliders[side]].body).ok()?];
            let [own, other] = [side, 1 - side].map(|side| self.colliders.handle(colliders[side]));
            (character.capsule == own && character.contact_with(other).is_some()).then_some((side, character))
        })
    }
}
