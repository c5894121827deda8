//! The description of a character, what steers it, and what it stands on.

use super::{Body, Collider, check};
use crate::error::Result;
use crate::math::{Point, Real, Vec3};

/// Nothing is under the character's feet.
pub const FOOTING_AIR: u32 = 0;
/// The character stands, and can walk and jump.
pub const FOOTING_GROUND: u32 = 1;
/// The character is on a slope past its limit, and slides.
pub const FOOTING_STEEP: u32 = 2;

/// A character's size and what it can do. Its feet are at its body's origin, and up is its body's y.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Metres, from 0.01 to 100. Default 0.3.
    pub radius: f32,
    /// Metres, from twice `radius` to 1,000. Default 1.8.
    pub height: f32,
    /// Metres, from twice `radius` to `height`. Default 0, for two thirds of `height` or as near as `radius` allows.
    pub crouch_height: f32,
    /// kg, from 0.001 to 1e9. Default 80.
    pub mass: f32,
    /// The steepest slope that it stands on, in radians from 0 to 1.5. Default π/4.
    pub max_slope: f32,
    /// The highest step that it climbs, in metres up to `height`. Default 0.3.
    pub step_height: f32,
    /// The farthest that it follows the ground down in one step, in metres up to 1,000. Default 0.35.
    pub snap_distance: f32,
    /// The most that its feet apply to push a body or to resist one, in newtons. Default 800.
    pub push_force: f32,
    /// How quickly it steers off the ground, in m/s². Default 8.
    pub air_acceleration: f32,
    /// Whether ground that turns also turns the character about its up. Default 1.
    pub turns_with_ground: u32,
    /// Two characters that both have this above 0 do not block each other. Where they overlap, each moves away at up to this
    /// speed, in m/s. Default 0.
    pub separation_speed: f32,
}

impl Default for CharacterDef {
    fn default() -> Self {
        CharacterDef {
            struct_size: size_of::<Self>() as u32,
            radius: 0.3,
            height: 1.8,
            crouch_height: 0.0,
            mass: 80.0,
            max_slope: std::f32::consts::FRAC_PI_4,
            step_height: 0.3,
            snap_distance: 0.35,
            push_force: 800.0,
            air_acceleration: 8.0,
            turns_with_ground: 1,
            separation_speed: 0.0,
        }
    }
}

impl CharacterDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::within("def.radius", self.radius, 0.01, 100.0)?;
        check::within("def.height", self.height, 2.0 * self.radius, 1e3)?;
        if self.crouch_height != 0.0 {
            check::within("def.crouch_height", self.crouch_height, 2.0 * self.radius, self.height)?;
        }
        check::within("def.separation_speed", self.separation_speed, 0.0, 1e3)?;
        check::within("def.mass", self.mass, 1e-3, 1e9)?;
        check::within("def.max_slope", self.max_slope, 0.0, 1.5)?;
        check::within("def.step_height", self.step_height, 0.0, self.height)?;
        check::within("def.snap_distance", self.snap_distance, 0.0, 1e3)?;
        check::not_negative("def.push_force", self.push_force)?;
        check::not_negative("def.air_acceleration", self.air_acceleration)?;
        check::flag("def.turns_with_ground", self.turns_with_ground)?;
        Ok(CharacterDef { struct_size: size_of::<Self>() as u32, ..*self })
    }

    pub(crate) fn crouched_height(&self) -> f32 {
        if self.crouch_height == 0.0 { (self.height / 1.5).at_least(2.0 * self.radius) } else { self.crouch_height }
    }
}

/// What a character tries to do. It holds until it is changed.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterInput {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Over the ground, in m/s and world axes, up to 1,000 along each. The part along up counts only in flight.
    /// Default 0.
    pub velocity: Vec3,
    /// In m/s, up to 1,000. The next step jumps if the character is on the ground, and sets this back to 0 either way.
    pub jump_speed: f32,
    /// Whether it crouches. It stands up again only where it fits. Default 0.
    pub is_crouching: u32,
    /// Whether it has no weight and no ground, as on a ladder or in water. Default 0.
    pub is_flying: u32,
}

impl Default for CharacterInput {
    fn default() -> Self {
        CharacterInput {
            struct_size: size_of::<Self>() as u32,
            velocity: Vec3::ZERO,
            jump_speed: 0.0,
            is_crouching: 0,
            is_flying: 0,
        }
    }
}

impl CharacterInput {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::vector_within("input.velocity", self.velocity, 1e3)?;
        check::within("input.jump_speed", self.jump_speed, 0.0, 1e3)?;
        check::flag("input.is_crouching", self.is_crouching)?;
        check::flag("input.is_flying", self.is_flying)?;
        Ok(CharacterInput { struct_size: size_of::<Self>() as u32, ..*self })
    }
}

/// How the last step left a character.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// What is under its feet, or null in the air.
    pub ground_body: Body,
    /// Null in the air.
    pub ground_collider: Collider,
    /// Where it touches the ground.
    pub ground_position: Point,
    /// Of unit length, out of the ground. On the edge of a step it is that of the tread. Zero in the air.
    pub ground_normal: Vec3,
    /// Of the ground where it last stood, in m/s.
    pub ground_velocity: Vec3,
    /// The material of the ground's triangle, cell or child, or `DOLMEN_NO_MATERIAL`.
    pub ground_material: u32,
    /// A `DOLMEN_FOOTING_*` constant.
    pub footing: u32,
    /// 1 while it crouches, by choice or for want of room.
    pub is_crouching: u32,
    /// 1 while it pushes or is pushed, and until it has its own pace again.
    pub is_hindered: u32,
}
