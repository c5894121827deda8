//! What surfaces are made of, and the callback that has the last word on a contact.

use super::{Collider, HOLE, check};
use crate::error::Result;
use crate::math::{Point, Vec3};

/// Friction takes the geometric mean, and restitution the larger. Of two modes, the higher constant applies.
pub const COMBINE_DEFAULT: u32 = 0;
/// A pair takes the mean of its two values.
pub const COMBINE_AVERAGE: u32 = 1;
/// A pair takes the smaller value.
pub const COMBINE_MINIMUM: u32 = 2;
/// A pair takes the product.
pub const COMBINE_MULTIPLY: u32 = 3;
/// A pair takes the larger value.
pub const COMBINE_MAXIMUM: u32 = 4;

pub(crate) const MOST_FRICTION: f32 = 1e6;
pub(crate) const MOST_MASS_SCALE: f32 = 1e6;
pub(crate) const FASTEST_SURFACE: f32 = 1e6;

/// A surface, for all colliders, triangles, cells and children that have its number.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// The coefficient of sliding friction. Default 0.6.
    pub friction: f32,
    /// The coefficient of friction at rest, where it is above `friction`. Default 0.
    pub static_friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1. Default 0.
    pub restitution: f32,
    /// The torque against rolling for each newton of load, in metres. A pair takes the larger. Default 0.
    pub rolling_resistance: f32,
    /// The same against spinning on the spot, in metres. It needs some friction. Default 0.
    pub spinning_resistance: f32,
    /// A `DOLMEN_COMBINE_*` constant.
    pub friction_combine: u32,
    /// A `DOLMEN_COMBINE_*` constant.
    pub restitution_combine: u32,
    /// How the surface runs over its collider, as a belt does: m/s in the collider's axes. Default 0.
    pub surface_velocity: Vec3,
    /// If not 0, a unit direction in the collider's axes. The surface then stops only what comes from that side.
    pub one_way: Vec3,
}

impl Default for MaterialDef {
    fn default() -> Self {
        MaterialDef {
            struct_size: size_of::<Self>() as u32,
            friction: 0.6,
            static_friction: 0.0,
            restitution: 0.0,
            rolling_resistance: 0.0,
            spinning_resistance: 0.0,
            friction_combine: COMBINE_DEFAULT,
            restitution_combine: COMBINE_DEFAULT,
            surface_velocity: Vec3::ZERO,
            one_way: Vec3::ZERO,
        }
    }
}

impl MaterialDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        let MaterialDef { friction, static_friction, restitution, rolling_resistance, spinning_resistance, .. } = *self;
        let pair = MaterialPairDef::default();
        MaterialPairDef { friction, static_friction, restitution, rolling_resistance, spinning_resistance, ..pair }
            .checked()?;
        check::constant("def.friction_combine", self.friction_combine, 5, "DOLMEN_COMBINE_")?;
        check::constant("def.restitution_combine", self.restitution_combine, 5, "DOLMEN_COMBINE_")?;
        check::vector_within("def.surface_velocity", self.surface_velocity, FASTEST_SURFACE)?;
        let one_way = check::direction_or_zero("def.one_way", check::vector("def.one_way", self.one_way)?)?;
        Ok(MaterialDef { struct_size: size_of::<Self>() as u32, one_way, ..*self })
    }
}

/// What two materials have where they meet, in place of what they would combine to.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialPairDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// The coefficient of sliding friction. Default 0.6.
    pub friction: f32,
    /// The coefficient of friction at rest, where it is above `friction`. Default 0.
    pub static_friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1. Default 0.
    pub restitution: f32,
    /// The torque against rolling for each newton of load, in metres. Default 0.
    pub rolling_resistance: f32,
    /// The same against spinning on the spot, in metres. Default 0.
    pub spinning_resistance: f32,
}

impl Default for MaterialPairDef {
    fn default() -> Self {
        MaterialPairDef {
            struct_size: size_of::<Self>() as u32,
            friction: 0.6,
            static_friction: 0.0,
            restitution: 0.0,
            rolling_resistance: 0.0,
            spinning_resistance: 0.0,
        }
    }
}

impl MaterialPairDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::within("def.friction", self.friction, 0.0, MOST_FRICTION)?;
        check::within("def.static_friction", self.static_friction, 0.0, MOST_FRICTION)?;
        check::within("def.restitution", self.restitution, 0.0, 1.0)?;
        check::within("def.rolling_resistance", self.rolling_resistance, 0.0, MOST_FRICTION)?;
        check::within("def.spinning_resistance", self.spinning_resistance, 0.0, MOST_FRICTION)?;
        Ok(MaterialPairDef { struct_size: size_of::<Self>() as u32, ..*self })
    }
}

pub(crate) fn material_number(name: &str, number: u32) -> Result<u16> {
    check::within(name, number, 0, u32::from(HOLE) - 1).map(|number| number as u16)
}

/// A contact that is about to be solved. A callback may change the fields from `friction` on; a value that is out of
/// range is ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactEdit {
    pub collider_a: Collider,
    pub collider_b: Collider,
    /// The first collider's own.
    pub user_data_a: u64,
    /// The second collider's own.
    pub user_data_b: u64,
    /// The deepest point, on the second collider, in metres.
    pub position: Point,
    /// Unit, from the first collider to the second.
    pub normal: Vec3,
    /// Metres; negative where they overlap, and positive if they have yet to touch.
    pub gap: f32,
    /// The number of the first collider's material here, or `DOLMEN_NO_MATERIAL`.
    pub material_a: u32,
    /// The same for the second.
    pub material_b: u32,
    /// The coefficient of sliding friction.
    pub friction: f32,
    /// The coefficient of friction at rest, where it is above `friction`.
    pub static_friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1.
    pub restitution: f32,
    /// The torque against rolling for each newton of load, in metres.
    pub rolling_resistance: f32,
    /// The same against spinning on the spot, in metres.
    pub spinning_resistance: f32,
    /// The velocity relative to the first collider at which friction carries the second: m/s in world axes.
    pub surface_velocity: Vec3,
    /// Multiplies the first body's inverse mass and inertia in this contact alone, by 0 to 1,000,000. At 0 the contact does
    /// not move it. Anything but 1 makes or destroys momentum.
    pub inverse_mass_scale_a: f32,
    /// The same factor for the second body.
    pub inverse_mass_scale_b: f32,
}

/// Returns whether the contact is to be kept.
pub type ContactFilter = dyn Fn(&mut ContactEdit) -> bool + Send + Sync;
