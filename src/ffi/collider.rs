//! Colliders.

use super::call::{call, edit, read};
use super::geometry::{find_geometry, put_geometry};
use super::pointers::{Def, OutArray, get_def, get_partial_def, put, put_def, put_if_wanted};
use super::status::Status;
use crate::api::{Body, Collider, ColliderDef, GeometryHandle, WorldHandle, check};
use std::mem::take;

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for ColliderDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_def_init(def: *mut ColliderDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, ColliderDef::default()))
}

/// Gives a body a shape, and adds its mass to the body's. `out` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a heightfield or a plane on a dynamic body; `ERROR_OUT_OF_RANGE` if the mass
/// is too large.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_add_collider(
    world: WorldHandle,
    body: Body,
    def: *const ColliderDef,
    out: *mut Collider,
) -> Status {
    edit(world, |world| {
        let mut def = get_def("def", def)?;
        let geometry = find_geometry("def.geometry", take(&mut def.geometry))?;
        put_if_wanted(out, world.add_collider(body, &geometry, &def)?)
    })
}

/// Removes a collider with its mass, and wakes what it touched.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_remove_collider(world: WorldHandle, collider: Collider) -> Status {
    edit(world, |world| world.remove_collider(collider))
}

/// Copies up to `capacity` of a body's colliders, newest first, to `out`, and their number to `out_count`.
/// `out_total`, which may be null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_list_colliders(
    world: WorldHandle,
    body: Body,
    out: *mut Collider,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.colliders(body)?, out_count, out_total))
}

/// Reads whether a handle names a collider that is in the world: 1 or 0. No value of `collider` is an error.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_is_valid(world: WorldHandle, collider: Collider, out: *mut u32) -> Status {
    read(world, |world| put("out", out, world.has_collider(collider).into()))
}

/// Reads all of a collider's settings. The geometry comes back null; see `dolmen_collider_get_geometry`.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_get_def(
    world: WorldHandle,
    collider: Collider,
    out: *mut ColliderDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.collider_def(collider)?))
}

/// Changes any of a collider's settings, and wakes what the change concerns. The def's `geometry` may be null, to keep
/// the shape.
///
/// Errors: `ERROR_INCOMPATIBLE` for a heightfield or a plane on a dynamic body; `ERROR_OUT_OF_RANGE` if the mass
/// is too large.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_set_def(
    world: WorldHandle,
    collider: Collider,
    def: *const ColliderDef,
) -> Status {
    edit(world, |world| {
        let mut def = get_partial_def("def", def)?;
        let handle = take(&mut def.geometry);
        let geometry = (handle.id != 0).then(|| find_geometry("def.geometry", handle)).transpose()?;
        world.set_collider_def(collider, geometry.as_ref(), &def)
    })
}

/// Reads the `user_data` of a collider.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_get_user_data(
    world: WorldHandle,
    collider: Collider,
    out: *mut u64,
) -> Status {
    read(world, |world| put("out", out, world.collider_def(collider)?.user_data))
}

/// Reads the body that a collider is on.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_get_body(world: WorldHandle, collider: Collider, out: *mut Body) -> Status {
    read(world, |world| put("out", out, world.collider_body(collider)?))
}

/// Makes a new handle to a collider's shape, without its scale. End it with `dolmen_geometry_release`.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_get_geometry(
    world: WorldHandle,
    collider: Collider,
    out: *mut GeometryHandle,
) -> Status {
    read(world, |world| put_geometry(out, || world.collider_geometry(collider).cloned()))
}

/// Takes a collider out of collisions and queries, or puts it back. It keeps its mass meanwhile.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_collider_set_enabled(world: WorldHandle, collider: Collider, is_enabled: u32) -> Status {
    edit(world, |world| world.set_collider_enabled(collider, check::flag("is_enabled", is_enabled)?))
}
