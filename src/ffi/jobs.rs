//! Stepping on the host's job system.

use super::call::{WORLDS, call, write};
use super::messages::as_callback;
use super::status::Status;
use crate::api::WorldHandle;
use crate::error::{Cause, Result};
use std::ffi::c_void;

/// Asks the host to start `count` jobs that each call `dolmen_worker_run(token)`. It should return at once. A step
/// calls it on its own thread, perhaps several times. It must not throw or use the world that is stepping.
pub type SpawnCallback = Option<unsafe extern "C" fn(context: *mut c_void, token: u64, count: u32)>;

/// Has a world's steps run on the host's job system, on up to `thread_count` threads with the caller's. A step
/// finishes, with the same result, even if the jobs start late or never. `spawn` may be null, for the built-in
/// threads, and `context` may be null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_set_job_system(
    world: WorldHandle,
    spawn: SpawnCallback,
    context: *mut c_void,
) -> Status {
    write(world, |world| {
        let context = context.expose_provenance();
        world.set_job_system(spawn.map(|spawn| -> Box<dyn Fn(u64, u32) + Send + Sync> {
            Box::new(move |token, count| {
                as_callback(|| spawn(std::ptr::with_exposed_provenance_mut(context), token, count))
            })
        }));
        Ok(())
    })
}

/// Lends this thread to the step that gave out `token`, until that step has no more work to share. A late call is
/// harmless, even after the world is destroyed; it may help a later step.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_worker_run(token: u64) -> Status {
    call(|| {
        crate::jobs::run_worker(token);
        Ok(())
    })
}

/// Drops every world's job system and stops its threads.
pub(super) fn stop_workers() -> Result<()> {
    for world in WORLDS.live_handles() {
        let stopped = WORLDS.write("world", world, |world| {
            world.set_job_system(None);
            Ok(())
        });
        // A world that has just been destroyed, or is poisoned, never steps again.
        stopped.or_else(|error| if error.cause() == Cause::Busy { Err(error) } else { Ok(()) })?;
    }
    Ok(())
}
