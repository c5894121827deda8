//! Water, wind and explosions.

use super::{MAX_SIZE, MIN_SIZE, check};
use crate::error::Result;
use crate::math::{Point, Vec3};

/// A liquid or a gas, which buoys and drags the solid colliders of dynamic bodies. The defaults are those of still water. For
/// wind, give it a `density` of 1.2, a `flow` and no surface.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FluidDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// kg/m³, up to 1,000,000. Default 1,000.
    pub density: f32,
    /// It acts on colliders whose category shares a bit with this. Default all bits.
    pub mask: u64,
    /// A point of the surface. In a sensor, the surface is at the sensor's top instead. Default the origin.
    pub surface_position: Point,
    /// Of unit length, out of the surface. Buoyancy acts along it. Default 0, for against gravity.
    pub surface_normal: Vec3,
    /// Whether it has a surface. Default 1.
    pub has_surface: u32,
    /// Its velocity, in m/s and world axes. Default 0.
    pub flow: Vec3,
    /// The drag coefficient of a flat face that meets the flow squarely. A ball comes to half of it, plus its skin drag. Default 1.
    pub pressure_drag: f32,
    /// The coefficient for flow along a face. Default 0.02.
    pub skin_drag: f32,
    /// The damping ratio of a floating body that bobs, for the waves that it would make. Default 0.25.
    pub wave_damping: f32,
    /// Below about this speed, in m/s, drag is in proportion to the speed and not to its square. Raise it for mud. Default 0.05.
    pub viscous_speed: f32,
    /// Must be 0.
    pub(crate) reserved: u32,
}

impl Default for FluidDef {
    fn default() -> Self {
        FluidDef {
            struct_size: size_of::<Self>() as u32,
            density: 1000.0,
            mask: u64::MAX,
            surface_position: Point::default(),
            surface_normal: Vec3::ZERO,
            has_surface: 1,
            flow: Vec3::ZERO,
            pressure_drag: 1.0,
            skin_drag: 0.02,
            wave_damping: 0.25,
            viscous_speed: 0.05,
            reserved: 0,
        }
    }
}

impl FluidDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::within("def.density", self.density, 0.0, 1e6)?;
        check::point("def.surface_position", self.surface_position)?;
        check::flag("def.has_surface", self.has_surface)?;
        check::vector_within("def.flow", self.flow, 1e4)?;
        check::within("def.pressure_drag", self.pressure_drag, 0.0, 1e3)?;
        check::within("def.skin_drag", self.skin_drag, 0.0, 1e3)?;
        check::within("def.wave_damping", self.wave_damping, 0.0, 100.0)?;
        check::within("def.viscous_speed", self.viscous_speed, 0.0, 1e4)?;
        check::within("def.reserved", self.reserved, 0, 0)?;
        let surface_normal = check::direction_or_zero("def.surface_normal", self.surface_normal)?;
        Ok(FluidDef { struct_size: size_of::<Self>() as u32, surface_normal, ..*self })
    }
}

/// A blast, which strikes the faces of dynamic bodies that are turned toward it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExplosionDef {
    /// The size of this struct in the caller's build.
    pub(crate) struct_size: u32,
    /// Nothing farther than this many metres feels it. Default 5.
    pub radius: f32,
    /// Its centre. Default the origin.
    pub position: Point,
    /// It strikes colliders whose category shares a bit with this. Default all bits.
    pub mask: u64,
    /// Static and kinematic colliders whose category shares a bit with this shield what is behind them. Default all bits.
    pub shield_mask: u64,
    /// At the centre, in N s for each m² that a body shows to it. A negative one pulls. Default 2,000.
    pub impulse_per_area: f32,
    /// At distance d, that is multiplied by the factor (1 - d / `radius`) to this power, from 0 to 100. Default 1.
    pub falloff: f32,
    /// The most speed that it gives a body, in m/s. Default 100.
    pub max_speed: f32,
    /// Must be 0.
    pub(crate) reserved: u32,
}

impl Default for ExplosionDef {
    fn default() -> Self {
        ExplosionDef {
            struct_size: size_of::<Self>() as u32,
            radius: 5.0,
            position: Point::default(),
            mask: u64::MAX,
            shield_mask: u64::MAX,
            impulse_per_area: 2000.0,
            falloff: 1.0,
            max_speed: 100.0,
            reserved: 0,
        }
    }
}

impl ExplosionDef {
    pub(crate) fn checked(&self) -> Result<Self> {
        check::within("def.radius", self.radius, MIN_SIZE, MAX_SIZE)?;
        check::point("def.position", self.position)?;
        check::within("def.impulse_per_area", self.impulse_per_area, -1e12, 1e12)?;
        check::within("def.falloff", self.falloff, 0.0, 100.0)?;
        check::within("def.max_speed", self.max_speed, 0.0, super::MAX_LINEAR_SPEED)?;
        check::within("def.reserved", self.reserved, 0, 0)?;
        Ok(*self)
    }
}
