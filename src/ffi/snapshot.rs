//! Snapshots, and portable bytes.

use super::call::{WORLDS, call, edit, read, write};
use super::geometry::{find_geometry, put_geometry};
use super::pointers::{Out, OutArray, get_slice};
use super::registry::Registry;
use super::status::Status;
use crate::api::{Body, Difference, GeometryHandle, SnapshotHandle, WorldHandle};
use crate::geometry::Geometry;
use crate::world::Snapshot;

pub(super) static SNAPSHOTS: Registry<SnapshotHandle, Snapshot> = Registry::new();

/// Saves all that can affect a later step or query. A world's first save copies all of it. Later ones copy what has
/// been changing, and share the rest. It counts as a write to the world.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_save(world: WorldHandle, out: *mut SnapshotHandle) -> Status {
    write(world, |world| {
        let out = Out::new("out", out)?;
        world.check_memory_to_save(None)?;
        out.put(SNAPSHOTS.insert(world.save())?)
    })
}

/// Saves over an existing snapshot. It allocates only if the world has grown, or much of it has come to rest.
///
/// Errors: `ERROR_BUSY` if another thread is using the snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_save_into(world: WorldHandle, snapshot: SnapshotHandle) -> Status {
    write(world, |world| {
        SNAPSHOTS.write("snapshot", snapshot, |snapshot| {
            world.check_memory_to_save(Some(snapshot))?;
            world.save_into(snapshot);
            Ok(())
        })
    })
}

/// Makes any world the one that was saved, with its settings, handles and user data. The world keeps its own
/// `thread_count`, `max_simd_lanes`, report level and callbacks. A handle made since the save is stale, until the same
/// calls make it again; other calls may give it to another object.
///
/// Errors: `ERROR_BUSY` if another thread is saving into the snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_restore(world: WorldHandle, snapshot: SnapshotHandle) -> Status {
    write(world, |world| {
        SNAPSHOTS.read("snapshot", snapshot, |snapshot| {
            world.check_memory_to_restore(snapshot)?;
            world.restore(snapshot);
            Ok(())
        })
    })
}

/// Destroys a snapshot. It may outlive its world, and holds its own references to geometry.
///
/// Errors: `ERROR_BUSY` if another thread is using it.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_snapshot_destroy(snapshot: SnapshotHandle) -> Status {
    call(|| SNAPSHOTS.remove("snapshot", snapshot))
}

/// Finds the first body and field in which two snapshots differ, among those that the world's hash covers. If there is
/// none, the field's text is empty.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_snapshot_get_difference(
    first: SnapshotHandle,
    second: SnapshotHandle,
    out: *mut Difference,
    out_size: u32,
) -> Status {
    call(|| {
        let out = Out::sized("out", out, "out_size", out_size)?;
        let found = SNAPSHOTS.read("first", first, |first| {
            SNAPSHOTS.read("second", second, |second| {
                first.check_memory_to_compare(second).map(|()| first.difference(second))
            })
        })?;
        out.put(found.unwrap_or_else(|| Difference::new(Default::default(), "", [""; 2])))
    })
}

/// Turns a snapshot into bytes that load on any platform and in any later release. With `flags` 0 they carry all their
/// geometry; see `SNAPSHOT_OMIT_SURFACES`. Copies up to `capacity` bytes to `out`, and their number to `out_count`.
/// `out_total`, which may be null, gets the number needed; fewer do not load.
///
/// Errors: `ERROR_OUT_OF_RANGE` if there would be 4 GiB or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_snapshot_get_bytes(
    snapshot: SnapshotHandle,
    flags: u32,
    out: *mut u8,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    call(|| {
        let out = OutArray::new("out", out, capacity)?;
        out.put_bytes(&SNAPSHOTS.read("snapshot", snapshot, |snapshot| snapshot.to_bytes(flags))?, out_count, out_total)
    })
}

/// Loads a snapshot from `count` bytes. Any surfaces that they omit are taken from the colliders of the world `level`.
/// `level` may be null if they omit none.
///
/// Errors: `ERROR_DAMAGED`; `ERROR_NEWER_FORMAT`; `ERROR_INCOMPATIBLE` if `level` lacks an omitted surface.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_snapshot_create_from_bytes(
    bytes: *const u8,
    count: u32,
    level: WorldHandle,
    out: *mut SnapshotHandle,
) -> Status {
    call(|| {
        let (bytes, out) = (get_slice("bytes", bytes, count)?, Out::new("out", out)?);
        let snapshot = match level.id {
            0 => Snapshot::from_bytes(bytes, None)?,
            _ => WORLDS.read("level", level, |level| Snapshot::from_bytes(bytes, Some(level)))?,
        };
        out.put(SNAPSHOTS.insert(snapshot)?)
    })
}

/// Turns a cooked shape into bytes that load on any platform and in any later release. Copies up to `capacity` bytes to
/// `out`, and their number to `out_count`. `out_total`, which may be null, gets the number needed.
///
/// Errors: `ERROR_OUT_OF_RANGE` if there would be 4 GiB or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_get_bytes(
    geometry: GeometryHandle,
    out: *mut u8,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    call(|| {
        let out = OutArray::new("out", out, capacity)?;
        out.put_bytes(&find_geometry("geometry", geometry)?.to_bytes()?, out_count, out_total)
    })
}

/// Loads a shape from the `count` bytes that `dolmen_geometry_get_bytes` gave.
///
/// Errors: `ERROR_DAMAGED`; `ERROR_NEWER_FORMAT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_from_bytes(
    bytes: *const u8,
    count: u32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::from_bytes(get_slice("bytes", bytes, count)?)))
}

/// Gets the `DOLMEN_SIMULATION_VERSION` of the library that saved a snapshot. Under another, a restored world goes on
/// from the same state, but not with the same bits.
///
/// Errors: `ERROR_BUSY` if another thread is saving into the snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_snapshot_get_simulation_version(snapshot: SnapshotHandle, out: *mut u32) -> Status {
    call(|| {
        Out::new("out", out)?.put(SNAPSHOTS.read("snapshot", snapshot, |snapshot| Ok(snapshot.simulation_version()))?)
    })
}

/// Turns the poses, velocities and sleep of `count` bodies into bytes that load on any platform, with the inputs and the state of
/// their characters and vehicles. Copies up to `capacity` bytes to `out`, and their number to `out_count`. `out_total`, which may
/// be null, gets the number needed; fewer do not load.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_body_states(
    world: WorldHandle,
    bodies: *const Body,
    count: u32,
    out: *mut u8,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::new("out", out, capacity)?;
        out.put_bytes(&world.body_states(get_slice("bodies", bodies, count)?)?, out_count, out_total)
    })
}

/// Gives `count` bodies what the `byte_count` bytes from `dolmen_world_get_body_states` hold of as many, in the same order. Those
/// may have been in another world, with other handles.
///
/// Errors: `ERROR_DAMAGED`; `ERROR_NEWER_FORMAT`; `ERROR_INCOMPATIBLE` if the bytes are of more or fewer bodies, or of
/// other characters or numbers of wheels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_set_body_states(
    world: WorldHandle,
    bodies: *const Body,
    count: u32,
    bytes: *const u8,
    byte_count: u32,
) -> Status {
    edit(world, |world| {
        world.set_body_states(get_slice("bodies", bodies, count)?, get_slice("bytes", bytes, byte_count)?)
    })
}
