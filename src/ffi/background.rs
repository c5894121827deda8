//! Command buffers and views, which stand in for a world while it steps.

use super::call::{BUFFERS, VIEWS, WORLDS, call, write};
use super::pointers::{Out, OutArray, put_if_wanted};
use super::status::{self, OK, Status};
use crate::api::{BufferHandle, Handle, Id, ViewHandle, WorldHandle, c_text};
use crate::error::{Cause, Result};
use crate::jobs::RwLock;
use crate::memory::{Purpose, with_purpose};
use crate::world::Outcome;
use std::ffi::c_char;

/// What became of a recorded edit that added something, or that failed.
#[repr(C)]
pub struct CommandOutcome {
    /// How many edits the buffer had recorded before this one.
    edit: u64,
    /// The id that the buffer gave for the body, collider or joint that the edit adds, or 0 if it adds none.
    pending_id: u64,
    /// Its id in the world, or 0 if the edit failed.
    id: u64,
    /// What the same call on the world would have returned.
    status: Status,
    /// Why it failed, or empty. It ends in a zero byte.
    message: [c_char; 228],
}

impl From<Outcome> for CommandOutcome {
    fn from(Outcome { edit, pending_id, result }: Outcome) -> Self {
        let (id, status, message) = match result {
            Ok(id) => (id, OK, c_text("")),
            Err(error) => (0, status::of(error.cause()), c_text(&error.to_string())),
        };
        CommandOutcome { edit, pending_id, id, status, message }
    }
}

/// Each view and buffer, after its world. One whose world is null was in use when that was destroyed.
static STAND_INS: RwLock<Vec<[WorldHandle; 2]>> = RwLock::new(Vec::new());

fn adopt(world: WorldHandle, stand_in: impl Handle) -> WorldHandle {
    let stand_in = WorldHandle::from_id(stand_in.id());
    with_purpose(Purpose::Process, || STAND_INS.write().push([world, stand_in]));
    stand_in
}

fn remove(handle: WorldHandle) -> Result<()> {
    match Id::unpack(handle.id).kind {
        ViewHandle::KIND => VIEWS.remove("world", ViewHandle::from_id(handle.id)),
        BufferHandle::KIND => BUFFERS.remove("world", BufferHandle::from_id(handle.id)),
        _ => WORLDS.remove("world", handle),
    }
}

/// Destroys a view, a buffer, or a world with all of its own.
pub(super) fn destroy(handle: WorldHandle) -> Result<()> {
    remove(handle)?;
    STAND_INS.write().retain_mut(|[world, stand_in]| {
        if *world == handle {
            world.id = 0;
        }
        *stand_in != handle && (world.id != 0 || remove(*stand_in).is_err_and(|error| error.cause() == Cause::Busy))
    });
    Ok(())
}

/// Makes a command buffer, which stands in for the world in every call that adds, removes or changes a body, collider,
/// joint, character, vehicle or material, or sets the world's def, solver or parameters. It records the edit, even
/// while the world steps and from inside a callback. One thread at a time may use it, so give each its own.
///
/// Values are checked at once. What depends on the world, such as whether a body is still there, is checked when the
/// edit is applied. An edit that adds something gives a pending id, which later edits in this buffer may use; see
/// `dolmen_commands_take_outcomes` for the id in the world. A new wheel's number is not known, and comes back as
/// `UINT32_MAX`. A batch of poses becomes an edit for each body.
///
/// The buffer ends with its world, or with `dolmen_world_destroy` on itself. Edits that were not submitted are lost.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_create_commands(world: WorldHandle, out: *mut WorldHandle) -> Status {
    write(world, |owner| Out::new("out", out)?.put(adopt(world, BUFFERS.insert(owner.command_buffer())?)))
}

/// Hands a command buffer's edits to its world, after all that were submitted before. The next step to start applies
/// them before it simulates. It may be called while the world steps, and the buffer can record again at once.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_commands_submit(commands: WorldHandle) -> Status {
    call(|| BUFFERS.write("commands", BufferHandle::from_id(commands.id), |commands| commands.submit()))
}

/// Applies the edits that have been submitted, without a step. One that fails changes nothing, and the others go on.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_apply_commands(world: WorldHandle) -> Status {
    write(world, |world| {
        world.apply_commands();
        Ok(())
    })
}

/// Moves up to `capacity` of a command buffer's outcomes to `out`, oldest first, in `element_size` bytes each.
/// `out_count` gets their number. `out_total`, which may be null, gets the number that there were. Each applied edit
/// that adds a body, collider or joint has one, and so has each that failed. They are kept until they are taken.
///
/// A pending id is stale once its outcome is taken, but for the edits that are already recorded.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_commands_take_outcomes(
    commands: WorldHandle,
    out: *mut CommandOutcome,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    call(|| {
        BUFFERS.write("commands", BufferHandle::from_id(commands.id), |commands| {
            let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
            let out_count = Out::new("out_count", out_count)?;
            let total = commands.outcome_count().try_into().unwrap_or(u32::MAX);
            out.put(std::iter::from_fn(|| commands.take_outcome()).take(total as usize).map(CommandOutcome::from))?;
            put_if_wanted(out_total, total)?;
            out_count.put(capacity.min(total))
        })
    })
}

/// Makes a view, which stands in for the world in every call that only reads it: poses, velocities, queries, events and
/// all else. Any number of threads may read it while the world steps, and none is ever refused as busy. It shows the
/// world as it is now, until `dolmen_view_refresh`.
///
/// While a world has a view, each step ends by publishing its result, which costs about a save and a restore. The view
/// ends with its world, or with `dolmen_world_destroy` on itself.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_create_view(world: WorldHandle, out: *mut WorldHandle) -> Status {
    write(world, |owner| {
        let out = Out::new("out", out)?;
        owner.check_memory_for_views(true)?;
        out.put(adopt(world, VIEWS.insert(owner.view())?))
    })
}

/// Has a view show what its world published last. It copies nothing, and may be called while the world steps and while
/// other threads read the view; each of their calls sees one whole state. `out_steps`, which may be null, gets the number
/// of steps that the view moved on by. It shows the events of only the last.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_view_refresh(view: WorldHandle, out_steps: *mut u64) -> Status {
    call(|| VIEWS.read("view", ViewHandle::from_id(view.id), |view| put_if_wanted(out_steps, view.refresh())))
}

/// Publishes the world as it is now, so that its views can show edits or a restore without waiting for a step.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_publish(world: WorldHandle) -> Status {
    write(world, |world| world.publish())
}
