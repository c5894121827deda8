//! Fluids and explosions.

use super::call::{call, edit, read};
use super::pointers::{Def, get_def, get_partial_def_if_given, put_def, put_optional};
use super::status::Status;
use crate::api::{Body, Collider, ExplosionDef, FluidDef, WorldHandle};

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for FluidDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_fluid_def_init(def: *mut FluidDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, FluidDef::default()))
}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for ExplosionDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_explosion_def_init(def: *mut ExplosionDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, ExplosionDef::default()))
}

/// Fills the world with a fluid, as air or a sea. `def` may be null, to empty it. A change wakes every body.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_set_fluid(world: WorldHandle, def: *const FluidDef) -> Status {
    edit(world, |world| world.set_fluid(get_partial_def_if_given("def", def)?.as_ref()))
}

/// Reads the fluid that fills the world, or the defaults if none does. `out_is_defined` gets 1 or 0.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_fluid(
    world: WorldHandle,
    out: *mut FluidDef,
    out_size: u32,
    out_is_defined: *mut u32,
) -> Status {
    read(world, |world| put_optional(world.fluid(), out, out_size, out_is_defined))
}

/// Fills a sensor with a fluid, which acts on the bodies that overlap it and moves with it. `def` may be null, to empty it. A
/// change wakes those bodies.
///
/// Errors: `ERROR_INCOMPATIBLE` for a collider that is not a sensor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_set_fluid(
    world: WorldHandle,
    collider: Collider,
    def: *const FluidDef,
) -> Status {
    edit(world, |world| world.set_collider_fluid(collider, get_partial_def_if_given("def", def)?.as_ref()))
}

/// Reads the fluid that fills a sensor, or the defaults if none does. `out_is_defined` gets 1 or 0.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_get_fluid(
    world: WorldHandle,
    collider: Collider,
    out: *mut FluidDef,
    out_size: u32,
    out_is_defined: *mut u32,
) -> Status {
    read(world, |world| put_optional(world.collider_fluid(collider)?, out, out_size, out_is_defined))
}

/// Puts one body in a fluid of its own, as in the wave that is under it. `def` may be null, to take it out. A change wakes it.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_set_fluid(world: WorldHandle, body: Body, def: *const FluidDef) -> Status {
    edit(world, |world| world.set_body_fluid(body, get_partial_def_if_given("def", def)?.as_ref()))
}

/// Reads the fluid that a body has to itself, or the defaults if it has none. `out_is_defined` gets 1 or 0.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_fluid(
    world: WorldHandle,
    body: Body,
    out: *mut FluidDef,
    out_size: u32,
    out_is_defined: *mut u32,
) -> Status {
    read(world, |world| put_optional(world.body_fluid(body)?, out, out_size, out_is_defined))
}

/// Strikes the dynamic bodies near a blast at once, each by the area that it shows to it, and wakes them.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_apply_explosion(world: WorldHandle, def: *const ExplosionDef) -> Status {
    edit(world, |world| world.apply_explosion(&get_def("def", def)?))
}
