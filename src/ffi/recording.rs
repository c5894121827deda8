//! Recordings.

use super::call::write;
use super::pointers::{Out, get_slice, get_text};
use super::status::Status;
use crate::api::{Replay, WorldHandle};
use crate::error::{Cause, Error};
use std::ffi::c_char;

/// Writes a world as it is to a new file, and from then on every edit, step and restore, with what the contact callback answers.
/// Each step is written before it runs, so the file outlasts a crash. `path` is UTF-8, and ends in a zero byte. The testbed and
/// `dolmen_world_replay` play the file back.
///
/// Errors: `ERROR_FILE` if the file cannot be made; `ERROR_INCOMPATIBLE` if the world is being recorded already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_start_recording(world: WorldHandle, path: *const c_char) -> Status {
    write(world, |world| {
        let path = get_text("path", path)?;
        if world.is_recording() {
            return Err(Error::new(Cause::Incompatible, "world is being recorded; expected that to be stopped first"));
        }
        world.check_memory_for_copies("the recording", 4)?;
        let refusal = |error| {
            Error::new(Cause::File, format_args!("path is {path:?}; expected a file that can be made: {error}"))
        };
        world.start_recording(Box::new(std::fs::File::create(&*path).map_err(refusal)?));
        Ok(())
    })
}

/// Ends a recording, if there is one, and closes its file.
///
/// Errors: `ERROR_FILE` or `ERROR_OUT_OF_MEMORY` if the file lacks its end for that reason. The recording is ended even so.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_stop_recording(world: WorldHandle) -> Status {
    write(world, |world| world.stop_recording())
}

/// Makes the calls of a recording from the start of its `count` bytes up to its next step, which you then take. Call it again with
/// the bytes that it has not used. The start of a recording makes this the world that was recorded. It replaces the contact
/// callback by one that answers as the recorded one did. A recording that was cut short ends at its last whole part.
///
/// Errors: `ERROR_DAMAGED`; `ERROR_NEWER_FORMAT`; `ERROR_INCOMPATIBLE` for a recording of another simulation version. The
/// parts before the one that is refused have been played.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_replay(
    world: WorldHandle,
    bytes: *const u8,
    count: u32,
    out: *mut Replay,
    out_size: u32,
) -> Status {
    write(world, |world| {
        let out = Out::sized("out", out, "out_size", out_size)?;
        out.put(world.replay(get_slice("bytes", bytes, count)?)?)
    })
}
