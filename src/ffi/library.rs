//! Calls about the library as a whole.

use super::call::{WORLDS, call};
use super::contact::drop_contact_callbacks;
use super::geometry::GEOMETRIES;
use super::jobs::stop_workers;
use super::messages::{refuse_inside_callback, set_log};
use super::pointers::OutArray;
use super::snapshot::SNAPSHOTS;
use super::status::Status;
use crate::api::{GeometryHandle, SIMULATION_VERSION, SnapshotHandle, WorldHandle};
use crate::error::{Cause, Error};
use std::panic::{catch_unwind, resume_unwind};

/// The release that this header belongs to, as 10,000 major + 100 minor + patch.
pub const VERSION: u32 = 10000;

/// The release of the library that is loaded, in the form of `DOLMEN_VERSION`. A program works with the release that it
/// was built against and with every later one.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_version() -> u32 {
    VERSION
}

/// The `DOLMEN_SIMULATION_VERSION` of the library that is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_simulation_version() -> u32 {
    SIMULATION_VERSION
}

/// Raises a fault inside the library and catches it, as a call does before it returns `DOLMEN_ERROR_INTERNAL`. If your
/// build has dropped the library's unwind tables, this aborts the process, so call it in a test on each platform.
///
/// Errors: `DOLMEN_ERROR_UNSUPPORTED` where nothing can unwind, as on `wasm32-unknown-unknown`.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_check_unwinding() -> Status {
    #[inline(never)]
    fn raise() {
        // Unlike `panic!`, this prints nothing.
        resume_unwind(Box::new(()))
    }
    call(|| match cfg!(panic = "unwind") && catch_unwind(raise).is_err() {
        true => Ok(()),
        false => Err(Error::new(Cause::Unsupported, "this build cannot unwind, so a bug in dolmen ends the program")),
    })
}

/// Copies up to `capacity` of the process's live worlds to `out`, and their number to `out_count`. `out_total`, which
/// may be null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_list_worlds(
    out: *mut WorldHandle,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    call(|| OutArray::new("out", out, capacity)?.put_list(WORLDS.live_handles(), out_count, out_total))
}

/// Copies up to `capacity` of the process's live geometry handles to `out`, and their number to `out_count`. `out_total`,
/// which may be null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_list_geometries(
    out: *mut GeometryHandle,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    call(|| OutArray::new("out", out, capacity)?.put_list(GEOMETRIES.live_handles(), out_count, out_total))
}

/// Copies up to `capacity` of the process's live snapshots to `out`, and their number to `out_count`. `out_total`,
/// which may be null, gets the number that there are.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_list_snapshots(
    out: *mut SnapshotHandle,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    call(|| OutArray::new("out", out, capacity)?.put_list(SNAPSHOTS.live_handles(), out_count, out_total))
}

/// Drops every callback and stops every thread, and returns once none is running. Call it before unloading the code that
/// they point to, as an editor does when it reloads scripts. Worlds stay alive and usable, and start their threads
/// again when they need them; `dolmen_list_worlds` finds them.
///
/// Errors: `DOLMEN_ERROR_BUSY` inside a callback, or while another thread is using a world. Some worlds may
/// then have lost their job system and profiler, which changes no result; call it again.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_detach() -> Status {
    call(|| {
        refuse_inside_callback()
            .and_then(|()| stop_workers())
            .and_then(|()| drop_contact_callbacks())
            .and_then(|()| set_log(None, std::ptr::null_mut()))
    })
}
