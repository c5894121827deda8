//! Queries.

use super::call::{call, read};
use super::pointers::{Def, Out, OutArray, get, get_def_or_default, get_slice, put_def};
use super::status::Status;
use crate::api::{Hit, QueryFilter, Ray, WorldHandle};

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for QueryFilter {}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_query_filter_init(def: *mut QueryFilter, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, QueryFilter::default()))
}

/// Finds the closest hit along a ray. A miss has a null body. A ray that starts inside a solid shape does not hit that
/// shape. `filter` may be null, to see everything. Queries see every edit at once, without a step.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_ray(
    world: WorldHandle,
    ray: *const Ray,
    filter: *const QueryFilter,
    out: *mut Hit,
    out_size: u32,
) -> Status {
    read(world, |world| {
        let out = Out::sized("out", out, "out_size", out_size)?;
        out.put(world.cast_ray(&get("ray", ray)?, &get_def_or_default("filter", filter)?)?.unwrap_or_default())
    })
}

/// Casts `count` rays, each as `dolmen_world_cast_ray` does, and writes a hit of `hit_size` bytes for each to `out`.
/// `filter` may be null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_rays(
    world: WorldHandle,
    rays: *const Ray,
    count: u32,
    filter: *const QueryFilter,
    out: *mut Hit,
    hit_size: u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "hit_size", hit_size, count)?;
        let filter = get_def_or_default("filter", filter)?;
        out.put(world.cast_rays(get_slice("rays", rays, count)?, &filter)?.map(Option::unwrap_or_default))
    })
}
