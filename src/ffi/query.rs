//! Queries.

use super::call::{call, read};
use super::geometry::find_geometry;
use super::messages::as_callback;
use super::pointers::{Def, Out, OutArray, get, get_def, get_def_or_default, get_slice, put, put_def};
use super::status::Status;
use crate::api::*;
use crate::error::Result;
use crate::math::{Point, Pose, Vec3};

// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers and pointers that may be null.
unsafe impl Def for QueryFilter {}
// SAFETY: its pointers are null but in a filter from C, and `get_filter` uses those only within that call.
unsafe impl Send for QueryFilter {}
// SAFETY: as for `Send`.
unsafe impl Sync for QueryFilter {}
// SAFETY: it is `#[repr(C)]`, starts with its size, and holds only numbers.
unsafe impl Def for SlideDef {}

/// A filter from C, with its pointers followed.
struct HostFilter<'a, P> {
    def: QueryFilter,
    ignored_bodies: &'a [Body],
    predicate: Option<P>,
}

impl<P: Fn(Body, Collider, u64) -> bool> Filter for HostFilter<'_, P> {
    fn parts(&self) -> CustomFilter<'_> {
        let predicate = self.predicate.as_ref().map(|predicate| predicate as &Predicate);
        CustomFilter { ignored_bodies: self.ignored_bodies, predicate, ..self.def.parts() }
    }
}

#[inline]
unsafe fn get_filter(filter: *const QueryFilter) -> Result<impl Filter> {
    let def = get_def_or_default("filter", filter)?;
    let predicate = def.callback.map(|callback| {
        move |body, collider, user_data| as_callback(|| callback(def.context, body, collider, user_data)) != 0
    });
    Ok(HostFilter {
        def,
        ignored_bodies: get_slice("filter.ignored_bodies", def.ignored_bodies, def.ignored_count)?,
        predicate,
    })
}

/// Fills the `size` bytes of a def with the defaults.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_slide_def_init(def: *mut SlideDef, size: u32) -> Status {
    call(|| put_def("def", def, "size", size, SlideDef::default()))
}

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
        out.put(world.cast_ray(&get("ray", ray)?, &get_filter(filter)?)?.unwrap_or_default())
    })
}

/// Casts `count` rays, each as `dolmen_world_cast_ray` does, and writes a hit of `element_size` bytes for each to `out`.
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
    element_size: u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, count)?;
        let filter = get_filter(filter)?;
        out.put(world.cast_rays(get_slice("rays", rays, count)?, &filter)?.map(Option::unwrap_or_default))
    })
}

/// Writes 1 to `out` if a ray hits anything, and 0 if not. It stops at the first hit that it finds. `filter` may be
/// null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_ray_any(
    world: WorldHandle,
    ray: *const Ray,
    filter: *const QueryFilter,
    out: *mut u32,
) -> Status {
    read(world, |world| {
        let filter = get_filter(filter)?;
        put("out", out, world.cast_ray_any(&get("ray", ray)?, &filter)?.into())
    })
}

/// Finds where a ray first hits each collider, or each piece if the filter asks for that, nearest first. Up to `capacity` hits of `element_size` bytes go to `out`,
/// and their number to `out_count`. `out_total`, which may be null, gets the number that there are. `filter` may be
/// null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_ray_all(
    world: WorldHandle,
    ray: *const Ray,
    filter: *const QueryFilter,
    out: *mut Hit,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        let filter = get_filter(filter)?;
        out.put_list(world.cast_ray_all(&get("ray", ray)?, &filter)?, out_count, out_total)
    })
}

/// Finds the first thing that a solid shape meets as it moves from `pose` along the unit `direction` for `length`
/// metres. A miss has a null body. Something that it overlaps from the start is a hit at 0, marked as
/// overlapping, unless that is a one-sided triangle that it is moving out of.
/// `filter` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a mesh, heightfield or plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_shape(
    world: WorldHandle,
    geometry: GeometryHandle,
    pose: *const Pose,
    direction: *const Vec3,
    length: f32,
    filter: *const QueryFilter,
    out: *mut Hit,
    out_size: u32,
) -> Status {
    read(world, |world| {
        let out = Out::sized("out", out, "out_size", out_size)?;
        let filter = get_filter(filter)?;
        out.put(
            world
                .cast_shape(
                    &find_geometry("geometry", geometry)?,
                    &get("pose", pose)?,
                    get("direction", direction)?,
                    length,
                    &filter,
                )?
                .unwrap_or_default(),
        )
    })
}

/// Casts a shape for `length` metres as `dolmen_world_cast_shape` does, and finds the first hit on each collider,
/// nearest first. Up to `capacity` hits of `element_size` bytes go to `out`, and their number to `out_count`. `out_total`,
/// which may be null, gets the number that there are. `filter` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a mesh, heightfield or plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_shape_all(
    world: WorldHandle,
    geometry: GeometryHandle,
    pose: *const Pose,
    direction: *const Vec3,
    length: f32,
    filter: *const QueryFilter,
    out: *mut Hit,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        let filter = get_filter(filter)?;
        out.put_list(
            world.cast_shape_all(
                &find_geometry("geometry", geometry)?,
                &get("pose", pose)?,
                get("direction", direction)?,
                length,
                &filter,
            )?,
            out_count,
            out_total,
        )
    })
}

/// Finds the colliders that a solid shape touches, deepest first. A hit's distance is minus the depth in metres, and
/// moving the shape that far along the normal parts the two. For a mesh or a compound, that is of the deepest piece. Up
/// to `capacity` hits of `element_size` bytes go to `out`, and their number to `out_count`. `out_total`, which may be null,
/// gets the number that there are. `filter` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a mesh, heightfield or plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_overlap(
    world: WorldHandle,
    geometry: GeometryHandle,
    pose: *const Pose,
    filter: *const QueryFilter,
    out: *mut Hit,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        let filter = get_filter(filter)?;
        out.put_list(
            world.overlap(&find_geometry("geometry", geometry)?, &get("pose", pose)?, &filter)?,
            out_count,
            out_total,
        )
    })
}

/// Finds the colliders that are within `max_distance` metres of a solid shape, nearest first. The distance is between the
/// surfaces, and is as in `dolmen_world_overlap` where they meet. Up to `capacity` hits of `element_size` bytes go to `out`,
/// and their number to `out_count`. `out_total`, which may be null, gets the number that there are. `filter` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a mesh, heightfield or plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_find_all_near_shape(
    world: WorldHandle,
    geometry: GeometryHandle,
    pose: *const Pose,
    max_distance: f32,
    filter: *const QueryFilter,
    out: *mut Hit,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        let (filter, geometry) = (get_filter(filter)?, find_geometry("geometry", geometry)?);
        out.put_list(world.all_near_shape(&geometry, &get("pose", pose)?, max_distance, &filter)?, out_count, out_total)
    })
}

/// Finds the collider that is nearest to a solid shape, within `max_distance` metres. A miss has a null body. The
/// distance is between the surfaces, and is as in `dolmen_world_overlap` where they meet. `filter` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a mesh, heightfield or plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_find_closest_to_shape(
    world: WorldHandle,
    geometry: GeometryHandle,
    pose: *const Pose,
    max_distance: f32,
    filter: *const QueryFilter,
    out: *mut Hit,
    out_size: u32,
) -> Status {
    read(world, |world| {
        let out = Out::sized("out", out, "out_size", out_size)?;
        let filter = get_filter(filter)?;
        out.put(
            world
                .closest_to_shape(&find_geometry("geometry", geometry)?, &get("pose", pose)?, max_distance, &filter)?
                .unwrap_or_default(),
        )
    })
}

/// Finds the closest point on any collider's surface, within `max_distance` metres. A miss has a null body. Inside a
/// solid, the distance is negative. `filter` may be null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_find_closest_point(
    world: WorldHandle,
    point: *const Point,
    max_distance: f32,
    filter: *const QueryFilter,
    out: *mut Hit,
    out_size: u32,
) -> Status {
    read(world, |world| {
        let out = Out::sized("out", out, "out_size", out_size)?;
        let filter = get_filter(filter)?;
        out.put(world.closest_point(get("point", point)?, max_distance, &filter)?.unwrap_or_default())
    })
}

/// Moves a solid shape by the def's motion, and slides it along what it meets: collide and slide, for a controller of your own. It
/// first leaves whatever it overlaps, and it sees no sensors. `out_slide`, of `out_size` bytes, gets where it ends. The hits are
/// what stopped it, each with the metres that it had come, and then what else it ends up touching. Up to `capacity` of them, of
/// `element_size` bytes, go to `out`, and their number to `out_count`. `out_total`, which may be null, gets the number that there
/// are. `filter` may be null.
///
/// Errors: `ERROR_INCOMPATIBLE` for a mesh, heightfield or plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_cast_shape_sliding(
    world: WorldHandle,
    geometry: GeometryHandle,
    pose: *const Pose,
    def: *const SlideDef,
    filter: *const QueryFilter,
    out_slide: *mut Slide,
    out_size: u32,
    out: *mut Hit,
    element_size: u32,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out_slide = Out::sized("out_slide", out_slide, "out_size", out_size)?;
        let out = OutArray::sized("out", out, "element_size", element_size, capacity)?;
        let (geometry, filter) = (find_geometry("geometry", geometry)?, get_filter(filter)?);
        let (slide, hits) = world.cast_shape_sliding(&geometry, &get("pose", pose)?, &get_def("def", def)?, &filter)?;
        out.put_list(hits, out_count, out_total)?;
        out_slide.put(slide)
    })
}

/// Finds the colliders whose bounds overlap a box. It tests no shapes, so it is the cheapest search. Up to `capacity` of them go
/// to `out`, and their number to `out_count`. `out_total`, which may be null, gets the number that there are. `filter` may be null.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_world_overlap_bounds(
    world: WorldHandle,
    bounds: *const Bounds,
    filter: *const QueryFilter,
    out: *mut Collider,
    capacity: u32,
    out_count: *mut u32,
    out_total: *mut u32,
) -> Status {
    read(world, |world| {
        let out = OutArray::new("out", out, capacity)?;
        out.put_list(world.overlap_bounds(&get("bounds", bounds)?, &get_filter(filter)?)?, out_count, out_total)
    })
}

/// Reads a box around a collider, which is tight for a convex shape.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_collider_get_bounds(
    world: WorldHandle,
    collider: Collider,
    out: *mut Bounds,
) -> Status {
    read(world, |world| put("out", out, world.collider_bounds(collider)?))
}

/// Reads the box around those of all a body's colliders. For one that has none, it is its origin.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_body_get_bounds(world: WorldHandle, body: Body, out: *mut Bounds) -> Status {
    read(world, |world| put("out", out, world.body_bounds(body)?))
}
