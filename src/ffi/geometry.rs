//! Shapes.

use super::call::call;
use super::pointers::{Out, get_slice};
use super::registry::Registry;
use super::status::Status;
use crate::api::GeometryHandle;
use crate::error::Result;
use crate::geometry::Geometry;
use crate::math::Vec3;

pub(super) static GEOMETRIES: Registry<GeometryHandle, Geometry> = Registry::new();

/// A reference of its own to the geometry that the argument `name` holds.
pub(super) fn find_geometry(name: &str, geometry: GeometryHandle) -> Result<Geometry> {
    GEOMETRIES.read(name, geometry, |geometry| Ok(geometry.clone()))
}

/// Gives the caller a new handle to what `build` returns.
pub(super) unsafe fn put_geometry(out: *mut GeometryHandle, build: impl FnOnce() -> Result<Geometry>) -> Result<()> {
    let out = Out::new("out", out)?;
    out.put(GEOMETRIES.insert(build()?))
}

/// Makes a ball about the origin. `radius` is in metres.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless the radius is positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_sphere(radius: f32, out: *mut GeometryHandle) -> Status {
    call(|| put_geometry(out, || Geometry::sphere(radius)))
}

/// Makes a box about the origin, from half its edge lengths in metres. One may be 0, for a plate with no mass.
///
/// Errors: `ERROR_OUT_OF_RANGE` for a negative length; `ERROR_BAD_GEOMETRY` if two are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_box(
    half_x: f32,
    half_y: f32,
    half_z: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::cuboid(Vec3::new(half_x, half_y, half_z))))
}

/// Makes all the points within `radius` of the segment from `-half_length` to `half_length` along y, in metres.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless the radius is positive and the length is not negative.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_capsule(
    radius: f32,
    half_length: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::capsule(radius, half_length)))
}

/// Makes the convex hull of any points, in metres. If they lie in one plane, it is a plate with no mass.
///
/// Errors: `ERROR_BAD_GEOMETRY` if the points enclose no area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_hull(
    points: *const Vec3,
    count: u32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::hull(get_slice("points", points, count)?)))
}

/// Makes a surface of triangles, with no mass. `points` are in metres, and `indices` holds three for each triangle.
/// `flags` are `DOLMEN_MESH_*` bits; with none, triangles are one-sided and counter-clockwise from outside.
///
/// Errors: `ERROR_OUT_OF_RANGE` for an index past the points; `ERROR_BAD_GEOMETRY` if no triangle has an area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_mesh(
    points: *const Vec3,
    point_count: u32,
    indices: *const u32,
    triangle_count: u32,
    flags: u32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| {
        let points = get_slice("points", points, point_count)?;
        let triangles = get_slice("indices", indices.cast::<[u32; 3]>(), triangle_count)?;
        put_geometry(out, || Geometry::mesh(points, triangles, flags))
    })
}

/// Ends a handle. The shape lives on while colliders or other handles refer to it.
///
/// Errors: `ERROR_BUSY` if another thread is using this handle.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_geometry_release(geometry: GeometryHandle) -> Status {
    call(|| GEOMETRIES.remove("geometry", geometry))
}
