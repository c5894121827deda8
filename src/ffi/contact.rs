//! Materials, filters, the contact callback and events.

use super::call::{call, edit, read, write};
use super::messages::{as_callback, refuse_inside_callback};
use super::pointers::{Def, OutArray, get_partial_def_if_given, put, put_def, put_optional};
use super::status::Status;
use crate::api::*;
use crate::error::Result;
use crate::jobs::RwLock;
use std::ffi::c_void;

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for MaterialDef {}
// SAFETY: as for `MaterialDef`.
unsafe impl Def for MaterialPairDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_material_def_init(def: *mut MaterialDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, MaterialDef::default()))
}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_material_pair_def_init(def: *mut MaterialPairDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, MaterialPairDef::default()))
}

/// Defines the material with a `number` from 0 to 65,533. `def` may be null, to undefine it; what has that number then
/// takes its collider's friction and restitution. A change wakes what rests on it, and looks at every pair.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_set_material(world: WorldHandle, number: u32, def: *const MaterialDef) -> Status {
    edit(world, |world| {
        let def = get_partial_def_if_given("def", def)?;
        world.set_material(number, def.as_ref())
    })
}

/// Reads the material with a `number`, or the defaults if it is undefined. `out_is_defined` gets 1 or 0.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_material(
    world: WorldHandle,
    number: u32,
    out: *mut MaterialDef,
    out_size: u32,
    out_is_defined: *mut u32,
) -> Status {
    read(world, |world| put_optional(world.material(number)?, out, out_size, out_is_defined))
}

/// Sets what two material numbers have where they meet, in either order. `def` may be null, for them to combine again.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_set_material_pair(
    world: WorldHandle,
    first: u32,
    second: u32,
    def: *const MaterialPairDef,
) -> Status {
    edit(world, |world| {
        let def = get_partial_def_if_given("def", def)?;
        world.set_material_pair(first, second, def.as_ref())
    })
}

/// Reads what has been set for two material numbers, or the defaults if nothing has. `out_is_defined` gets 1 or 0.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_material_pair(
    world: WorldHandle,
    first: u32,
    second: u32,
    out: *mut MaterialPairDef,
    out_size: u32,
    out_is_defined: *mut u32,
) -> Status {
    read(world, |world| put_optional(world.material_pair(first, second)?, out, out_size, out_is_defined))
}

/// Has two colliders pass through each other, unseen if one is a sensor, or meet again. It wakes what that concerns.
///
/// Errors: `DOLMEN_ERROR_INCOMPATIBLE` if the two are one collider.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_set_pair_ignored(
    world: WorldHandle,
    first: Collider,
    second: Collider,
    is_ignored: u32,
) -> Status {
    edit(world, |world| world.set_pair_ignored(first, second, check::flag("is_ignored", is_ignored)?))
}

/// Reads whether `dolmen_world_set_pair_ignored` keeps two colliders from meeting: 1 or 0.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_is_pair_ignored(
    world: WorldHandle,
    first: Collider,
    second: Collider,
    out: *mut u32,
) -> Status {
    read(world, |world| put("out", out, world.is_pair_ignored(first, second)?.into()))
}

/// May change a contact, and returns 0 to refuse it. A step calls it from any of its threads, in no set order and
/// perhaps more than once for a contact, with rounding to nearest. It must not throw or use the world that is stepping.
pub type ContactCallback = Option<unsafe extern "C" fn(context: *mut c_void, contact: *mut ContactEdit) -> u32>;

/// How many times all callbacks have been dropped. It is read-locked while one runs.
static ERA: RwLock<u64> = RwLock::new(0);

/// Sends each contact of a collider with `DOLMEN_COLLIDER_CALLBACK` to `callback`, with `context`. `callback` may be
/// null, for none, and `context` may be null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_set_contact_callback(
    world: WorldHandle,
    callback: ContactCallback,
    context: *mut c_void,
) -> Status {
    write(world, |world| {
        let (era, context) = (*ERA.read(), context.expose_provenance());
        world.set_contact_filter(callback.map(|callback| -> Box<ContactFilter> {
            Box::new(move |contact| {
                let now = ERA.read();
                *now != era || as_callback(|| callback(std::ptr::with_exposed_provenance_mut(context), contact)) != 0
            })
        }));
        Ok(())
    })
}

pub(super) fn drop_contact_callbacks() -> Result<()> {
    refuse_inside_callback()?;
    *ERA.write() += 1;
    Ok(())
}

/// Copies up to `capacity` of the last step's events to `out`, in `element_size` bytes each, and their number to
/// `out_count`. `out_total`, which may be null, gets the number that there are. They stay until the next step.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_events(
    world: WorldHandle,
    out: *mut Event,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        out.put_list(world.events().iter().copied(), out_count, out_total)
    })
}

/// Copies up to `capacity` of the points at which a body touched others when the last step ended to `out`, in
/// `element_size` bytes each, and their number to `out_count`. `out_total`, which may be null, gets the number that
/// there are. A sleeping body keeps its own.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_contacts(
    world: WorldHandle,
    body: Body,
    out: *mut ContactPoint,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        out.put_list(world.contacts(body)?, out_count, out_total)
    })
}

/// Copies up to `capacity` of the colliders that were in a sensor when the last step ended to `out`, and their number
/// to `out_count`. For another collider, they are the sensors that it was in. `out_total`, which may be null, gets the
/// number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_list_sensor_overlaps(
    world: WorldHandle,
    collider: Collider,
    out: *mut Collider,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        OutArray::new("out", out, capacity)?.put_list(world.sensor_overlaps(collider)?, out_count, out_total)
    })
}
