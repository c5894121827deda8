//! The description of a collider.

use super::{GeometryHandle, NO_MATERIAL, check, material_number};
use crate::error::{Cause, Error, Result};
use crate::math::{Frame, Vec3};

/// A bit of a collider's `flags`: it has no mass and stops nothing, but reports what enters and leaves it.
pub const COLLIDER_SENSOR: u32 = 1;
/// A bit of a collider's `flags`: as a sensor, it also reports static colliders.
pub const COLLIDER_SENSES_STATIC: u32 = 2;
/// A bit of a collider's `flags`: it has no mass, and only queries see it.
pub const COLLIDER_QUERY_ONLY: u32 = 4;
/// A bit of a collider's `flags`: its contacts report their begin and end.
pub const COLLIDER_CONTACT_EVENTS: u32 = 8;
/// A bit of a collider's `flags`: its contacts report hits.
pub const COLLIDER_HIT_EVENTS: u32 = 16;
/// A bit of a collider's `flags`: the world's callback may refuse or alter its contacts.
pub const COLLIDER_CALLBACK: u32 = 32;
/// A bit of a collider's `flags`: as a sensor, it also reports other sensors, static ones included.
pub const COLLIDER_SENSES_SENSORS: u32 = 64;
/// A bit of a collider's `flags`: it also reports the begin and end of contacts in which neither body is dynamic, and
/// one is kinematic. Those stop nothing.
pub const COLLIDER_KINEMATIC_EVENTS: u32 = 128;

/// A shape's place in a body, its material and what it collides with.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// kg/m³. Default 1,000.
    pub density: f32,
    /// The collider keeps its own reference, so the caller may release this one.
    pub(crate) geometry: GeometryHandle,
    /// The coefficient of sliding friction. A pair takes the geometric mean. Default 0.6.
    pub friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1. A pair takes the larger. Default 0.
    pub restitution: f32,
    /// A pair collides if each one's category shares a bit with the other's mask. Default 1.
    pub category: u64,
    /// Default all bits.
    pub mask: u64,
    /// The caller's own. Default 0.
    pub user_data: u64,
    /// Where the shape is in the body. Default at its origin.
    pub frame: Frame,
    /// Factors for the shape's own axes, of size 0.000001 to 1,000,000. A negative one mirrors it. Default (1, 1, 1).
    pub scale: Vec3,
    /// The coefficient of friction at rest, where it is above `friction`. Default 0.
    pub static_friction: f32,
    /// A disabled collider still has mass, but does not collide or show in queries. Default 1.
    pub is_enabled: u32,
    /// `DOLMEN_COLLIDER_*` bits. Default 0.
    pub flags: u32,
    /// Colliders that share a group other than 0 do not meet. Default 0.
    pub group: u32,
    /// The number of a material of the world, which replaces the friction and restitution here while it is defined.
    /// Default `DOLMEN_NO_MATERIAL`.
    pub material: u32,
    /// Must be 0.
    pub(crate) reserved: u32,
}

impl Default for ColliderDef {
    fn default() -> Self {
        ColliderDef {
            struct_size: size_of::<Self>() as u32,
            density: 1000.0,
            geometry: GeometryHandle::default(),
            friction: 0.6,
            restitution: 0.0,
            category: 1,
            mask: u64::MAX,
            user_data: 0,
            frame: Frame::IDENTITY,
            scale: Vec3::splat(1.0),
            static_friction: 0.0,
            is_enabled: 1,
            flags: 0,
            group: 0,
            material: NO_MATERIAL.into(),
            reserved: 0,
        }
    }
}

impl ColliderDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::not_negative("def.density", self.density)?;
        check::within("def.friction", self.friction, 0.0, 1e6)?;
        check::within("def.static_friction", self.static_friction, 0.0, 1e6)?;
        check::within("def.restitution", self.restitution, 0.0, 1.0)?;
        check::flag("def.is_enabled", self.is_enabled)?;
        check::within("def.reserved", self.reserved, 0, 0)?;
        check::within("def.flags", self.flags, 0, 2 * COLLIDER_KINEMATIC_EVENTS - 1)?;
        if self.flags & COLLIDER_SENSOR != 0 && self.flags & COLLIDER_QUERY_ONLY != 0 {
            let message = format_args!("def.flags is {}; expected a sensor or query-only, not both", self.flags);
            return Err(Error::new(Cause::Incompatible, message));
        }
        if self.material != u32::from(NO_MATERIAL) {
            material_number("def.material", self.material)?;
        }
        Ok(ColliderDef {
            struct_size: size_of::<Self>() as u32,
            frame: check::frame("def.frame", &self.frame)?,
            ..*self
        })
    }
}
