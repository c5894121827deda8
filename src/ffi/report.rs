//! What the last step says about itself.

use super::call::{read, write};
use super::pointers::{Out, OutArray, put};
use super::status::Status;
use crate::api::{IslandReport, IterationReport, StepReport, WorldHandle};

/// Picks what the coming steps measure, by a `DOLMEN_REPORT_*` constant. It changes no result.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_world_set_report_level(world: WorldHandle, level: u32) -> Status {
    write(world, |world| world.set_report_level(level))
}

/// Reads the `DOLMEN_REPORT_*` constant in use.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_report_level(world: WorldHandle, out: *mut u32) -> Status {
    read(world, |world| put("out", out, world.report_level()))
}

/// Reads the report of the last step into the `out_size` bytes of `out`.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_step_report(
    world: WorldHandle,
    out: *mut StepReport,
    out_size: u32,
) -> Status {
    read(world, |world| Out::sized("out", out, "out_size", out_size)?.put(world.step_report()))
}

/// Reads up to `capacity` islands of the last step into `out`, in `element_size` bytes each. `out_count` gets their
/// number. `out_total`, which may be null, gets the number that there are: 0 below `DOLMEN_REPORT_ISLANDS`.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_island_reports(
    world: WorldHandle,
    out: *mut IslandReport,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        out.put_list(world.island_reports().iter().copied(), out_count, out_total)
    })
}

/// Reads up to `capacity` iterations of the last step into `out`, in `element_size` bytes each. Each island's are in
/// order, mixed with the others'. `out_count` gets their number. `out_total`, which may be null, gets the number that
/// there are: 0 below `DOLMEN_REPORT_ITERATIONS`.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_get_iteration_reports(
    world: WorldHandle,
    out: *mut IterationReport,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        out.put_list(world.iteration_reports().iter().copied(), out_count, out_total)
    })
}
