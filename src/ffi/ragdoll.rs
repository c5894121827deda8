//! Ragdolls. Each is named by the body of its first bone.

use super::call::{call, edit, read};
use super::pointers::{Def, OutArray, get_def, get_defs, get_partial_def, get_slice, put_def, put_if_wanted};
use super::status::Status;
use crate::api::{Body, BoneDef, BoneState, MAX_BONES, RagdollDef, RagdollDrive, WorldHandle};
use crate::math::Pose;

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for RagdollDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_ragdoll_def_init(def: *mut RagdollDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, RagdollDef::default()))
}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for BoneDef {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_bone_def_init(def: *mut BoneDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, BoneDef::default()))
}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for RagdollDrive {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_ragdoll_drive_init(def: *mut RagdollDrive, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, RagdollDrive::default()))
}

/// Builds a limp ragdoll from `count` bones: for each a body with a capsule, and a joint to its parent. Each part is an ordinary
/// one, and can be changed or removed. `out`, which may be null, gets the first bone's body, which names the ragdoll.
///
/// Errors: `ERROR_BAD_GEOMETRY` if the bones are all in one place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_add_ragdoll(
    world: WorldHandle,
    def: *const RagdollDef,
    bones: *const BoneDef,
    count: u32,
    out: *mut Body,
) -> Status {
    edit(world, |world| {
        put_if_wanted(out, world.add_ragdoll(&get_def("def", def)?, &get_defs("bones", bones, count, MAX_BONES)?)?)
    })
}

/// Removes every body that a ragdoll still has. Removing only its first bone's leaves the rest as plain bodies.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a ragdoll's first.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_remove_ragdoll(world: WorldHandle, ragdoll: Body) -> Status {
    edit(world, |world| world.remove_ragdoll(ragdoll))
}

/// Copies the first bodies of up to `capacity` ragdolls to `out`, and their number to `out_count`. `out_total`, which may be null,
/// gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_list_ragdolls(
    world: WorldHandle,
    out: *mut Body,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.ragdolls(), out_count, out_total))
}

/// Reads a ragdoll's pose. Up to `capacity` bones of `element_size` bytes go to `out` in the order of the skeleton, and their
/// number to `out_count`. `out_total`, which may be null, gets the number that there are.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a ragdoll's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_ragdoll_get_bones(
    world: WorldHandle,
    ragdoll: Body,
    out: *mut BoneState,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        out.put_list(world.ragdoll_bones(ragdoll)?, out_count, out_total)
    })
}

/// Reads what moves a bone, given by its index.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a ragdoll's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_ragdoll_get_drive(
    world: WorldHandle,
    ragdoll: Body,
    bone: u32,
    out: *mut RagdollDrive,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.ragdoll_drive(ragdoll, bone)?))
}

/// Sets what moves a bone and all that hang from it, so with `bone` 0 the whole ragdoll. Each keeps its velocity. The springs are
/// made for the masses that the bodies have now.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a ragdoll's first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_ragdoll_set_drive(
    world: WorldHandle,
    ragdoll: Body,
    bone: u32,
    drive: *const RagdollDrive,
) -> Status {
    edit(world, |world| world.set_ragdoll_drive(ragdoll, bone, &get_partial_def("drive", drive)?))
}

/// Gives each of the `count` bones the pose in the world that it is to have when the next step ends. A keyframed bone goes there.
/// A powered one turns toward it as seen from its parent's, at the speed that the last two targets imply.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a ragdoll's first; `ERROR_OUT_OF_RANGE` unless `count` is that of its bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_ragdoll_set_targets(
    world: WorldHandle,
    ragdoll: Body,
    poses: *const Pose,
    count: u32,
) -> Status {
    edit(world, |world| world.set_ragdoll_targets(ragdoll, get_slice("poses", poses, count)?))
}
