//! Characters. Each is named by its body.

use super::call::{call, edit, read};
use super::pointers::{Def, Out, OutArray, get, get_def, get_partial_def, put_def, put_if_wanted};
use super::status::Status;
use crate::api::{Body, CharacterDef, CharacterInput, CharacterState, WorldHandle};
use crate::math::Pose;

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for CharacterDef {}

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for CharacterInput {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_def_init(def: *mut CharacterDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, CharacterDef::default()))
}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_input_init(def: *mut CharacterInput, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, CharacterInput::default()))
}

/// Adds a character with its feet at `pose`, whose y is its up. It is a dynamic body with one capsule, and is read,
/// teleported, filtered and removed as any other. `out`, which may be null, gets that body.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_add_character(
    world: WorldHandle,
    def: *const CharacterDef,
    pose: *const Pose,
    out: *mut Body,
) -> Status {
    edit(world, |world| put_if_wanted(out, world.add_character(&get_def("def", def)?, &get("pose", pose)?)?))
}

/// Copies the bodies of up to `capacity` characters to `out`, and their number to `out_count`. `out_total`, which may be
/// null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_list_characters(
    world: WorldHandle,
    out: *mut Body,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| OutArray::new("out", out, capacity)?.put_list(world.characters(), out_count, out_total))
}

/// Reads a character's settings.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_get_def(
    world: WorldHandle,
    character: Body,
    out: *mut CharacterDef,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.character_def(character)?))
}

/// Changes a character's settings, and wakes it. One that grows into something is pushed out by the next step.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_set_def(
    world: WorldHandle,
    character: Body,
    def: *const CharacterDef,
) -> Status {
    edit(world, |world| world.set_character_def(character, &get_partial_def("def", def)?))
}

/// Reads what a character tries to do.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_get_input(
    world: WorldHandle,
    character: Body,
    out: *mut CharacterInput,
    out_size: u32,
) -> Status {
    read(world, |world| put_def("out", out, "out_size", out_size, world.character_input(character)?))
}

/// Steers a character, and wakes it if that is a change.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_set_input(
    world: WorldHandle,
    character: Body,
    input: *const CharacterInput,
) -> Status {
    edit(world, |world| world.set_character_input(character, &get_partial_def("input", input)?))
}

/// Reads a character's ground and stance, as the last step left them.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_character_get_state(
    world: WorldHandle,
    character: Body,
    out: *mut CharacterState,
    out_size: u32,
) -> Status {
    read(world, |world| Out::sized("out", out, "out_size", out_size)?.put(world.character_state(character)?))
}

/// Moves one character by its input for `dt` seconds, as a step would, while all else stands still and stops it as the level
/// does. It pushes nothing and reports no events. A client uses it to take its own inputs again after a correction.
///
/// Errors: `ERROR_INCOMPATIBLE` for a body that is not a character.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_character_move(world: WorldHandle, character: Body, dt: f32) -> Status {
    edit(world, |world| world.move_character(character, dt))
}
