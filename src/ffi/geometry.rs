//! Shapes.

use super::call::call;
use super::pointers::{Out, get, get_slice, get_slice_if_given, get_strided};
use super::registry::Registry;
use super::status::Status;
use crate::api::{CompoundChild, GeometryHandle, GeometryInfo};
use crate::error::{Cause, Error, Result};
use crate::geometry::{Child, Geometry, check_compound_count, check_mesh_counts};
use crate::math::Vec3;
use std::ffi::c_void;

pub(super) static GEOMETRIES: Registry<GeometryHandle, Geometry> = Registry::new();

/// A reference of its own to the geometry that the argument `name` holds.
pub(super) fn find_geometry(name: &str, geometry: GeometryHandle) -> Result<Geometry> {
    GEOMETRIES.read(name, geometry, |geometry| Ok(geometry.clone()))
}

/// Gives the caller a new handle to what `build` returns.
pub(super) unsafe fn put_geometry(out: *mut GeometryHandle, build: impl FnOnce() -> Result<Geometry>) -> Result<()> {
    let out = Out::new("out", out)?;
    out.put(GEOMETRIES.insert(build()?)?)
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

/// Makes a true cylinder from `-half_length` to `half_length` along y. Both sizes are in metres.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless both are positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_cylinder(
    radius: f32,
    half_length: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::cylinder(radius, half_length)))
}

/// Makes a true cone, with its base at `-half_length` on y and its tip at `half_length`. Both sizes are in metres.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless both are positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_cone(
    radius: f32,
    half_length: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::cone(radius, half_length)))
}

/// Makes the convex hull of a ball at `-half_length` on y and another at `half_length`. All sizes are in metres.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless all are positive; `ERROR_BAD_GEOMETRY` if one ball holds the other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_tapered_capsule(
    lower_radius: f32,
    upper_radius: f32,
    half_length: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::tapered_capsule(lower_radius, upper_radius, half_length)))
}

/// Makes the solid between a disc at `-half_length` on y and another at `half_length`. All sizes are in metres.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless all are positive, though one radius may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_tapered_cylinder(
    lower_radius: f32,
    upper_radius: f32,
    half_length: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::tapered_cylinder(lower_radius, upper_radius, half_length)))
}

/// Makes all of space below y = 0, with no mass. Turn and move it with its body or its collider's frame.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_plane(out: *mut GeometryHandle) -> Status {
    call(|| put_geometry(out, || Ok(Geometry::plane())))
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

/// Makes a convex hull of at most `max_vertices` of the points, in metres. It takes the one furthest outside until it has
/// that many, so it lies within their whole hull.
///
/// Errors: `ERROR_OUT_OF_RANGE` if `max_vertices` is under 4; `ERROR_BAD_GEOMETRY` if the points enclose no area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_simplified_hull(
    points: *const Vec3,
    count: u32,
    max_vertices: u32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || Geometry::simplified_hull(get_slice("points", points, count)?, max_vertices)))
}

/// Makes a surface of triangles. On a dynamic body it has the mass of the solid that it encloses.
/// `points` are in metres, and `indices` holds three for each triangle.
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

/// As `dolmen_geometry_create_mesh`, from a renderer's buffers. The points, in metres, are `stride` bytes apart, and
/// each index has `index_size` bytes: 2 or 4. `materials` may be null; it holds a material's number, or
/// `DOLMEN_NO_MATERIAL`, for each triangle.
///
/// Errors: `ERROR_OUT_OF_RANGE` for an index past the points; `ERROR_BAD_GEOMETRY` if no triangle has an area.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_strided_mesh(
    points: *const Vec3,
    stride: u32,
    point_count: u32,
    indices: *const c_void,
    index_size: u32,
    triangle_count: u32,
    materials: *const u16,
    flags: u32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| {
        check_mesh_counts(point_count as usize, triangle_count as usize)?;
        let points: Vec<Vec3> = get_strided("points", points, stride, point_count)?.collect();
        let triangles: Vec<[u32; 3]> = match index_size {
            2 => get_strided("indices", indices.cast::<[u16; 3]>(), 6, triangle_count)?
                .map(|narrow| narrow.map(u32::from))
                .collect(),
            4 => get_strided("indices", indices.cast(), 12, triangle_count)?.collect(),
            _ => return Err(Error::new(Cause::BadSize, format_args!("index_size is {index_size}; expected 2 or 4"))),
        };
        let materials = get_slice_if_given("materials", materials, triangle_count)?;
        put_geometry(out, || Geometry::mesh_with_materials(&points, &triangles, materials, flags))
    })
}

/// Makes one shape of many, with a tree over them. Its mass is the sum of theirs, overlaps included.
///
/// Errors: `ERROR_OUT_OF_RANGE` for no children or a material over 65,535; `ERROR_BAD_GEOMETRY` for a plane, or for
/// compounds nested more than 8 deep.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_compound(
    children: *const CompoundChild,
    count: u32,
    out: *mut GeometryHandle,
) -> Status {
    let convert = |(index, child): (usize, &CompoundChild)| {
        let named = |error: Error| Error::new(error.cause(), format_args!("children[{index}].{error}"));
        let material = crate::api::check::within("material", child.material, 0, u16::MAX.into()).map_err(named)? as u16;
        Ok(Child { geometry: find_geometry("geometry", child.geometry).map_err(named)?, frame: child.frame, material })
    };
    call(|| {
        check_compound_count(count as usize)?;
        let children =
            get_slice("children", children, count)?.iter().enumerate().map(convert).collect::<Result<Vec<_>>>()?;
        put_geometry(out, || Geometry::compound(&children))
    })
}

/// Makes a compound of up to `max_parts` hulls that fills a mesh of either winding, for a concave dynamic body.
/// Holes in the mesh count as closed by flat lids.
/// `points` are in metres, and `indices` holds three for each triangle. A part is cut in two while its hull adds more
/// than the fraction `concavity` of the volume of the whole mesh's hull; 0.01 suits most. It takes up to seconds.
///
/// Errors: those of `dolmen_geometry_create_mesh`; `ERROR_BAD_GEOMETRY` for a flat mesh; `ERROR_OUT_OF_RANGE` unless
/// `max_parts` is 4 to 1,024 and `concavity` is 0 to 1; `ERROR_UNSUPPORTED` without the Cargo feature `decomposition`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_decomposition(
    points: *const Vec3,
    point_count: u32,
    indices: *const u32,
    triangle_count: u32,
    max_parts: u32,
    concavity: f32,
    out: *mut GeometryHandle,
) -> Status {
    call(|| {
        let points = get_slice("points", points, point_count)?;
        let triangles = get_slice("indices", indices.cast::<[u32; 3]>(), triangle_count)?;
        put_geometry(out, || decompose(points, triangles, max_parts, concavity))
    })
}

#[cfg(feature = "decomposition")]
fn decompose(points: &[Vec3], triangles: &[[u32; 3]], max_parts: u32, concavity: f32) -> Result<Geometry> {
    Geometry::decomposition(points, triangles, max_parts, concavity)
}

#[cfg(not(feature = "decomposition"))]
fn decompose(_: &[Vec3], _: &[[u32; 3]], _: u32, _: f32) -> Result<Geometry> {
    Err(Error::new(Cause::Unsupported, "the library was built without the Cargo feature `decomposition`"))
}

/// Makes a shape with each coordinate multiplied by a factor, as a collider's `scale` does; use it for a compound's
/// children. It shares the original's vertices, triangles and heights.
///
/// Errors: `ERROR_OUT_OF_RANGE` for a factor of 0 or a result that is too small or large; `ERROR_BAD_GEOMETRY` if it
/// would shear a mesh or heightfield in a compound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_create_scaled(
    geometry: GeometryHandle,
    scale: *const Vec3,
    out: *mut GeometryHandle,
) -> Status {
    call(|| put_geometry(out, || find_geometry("geometry", geometry)?.scaled(get("scale", scale)?)))
}

/// Gets a geometry's kind, sizes and bounds in metres, its volume in m³, and its counts. `dolmen_geometry_draw_triangles`
/// gives its surface.
///
/// Errors: the common ones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_get_info(
    geometry: GeometryHandle,
    out: *mut GeometryInfo,
    out_size: u32,
) -> Status {
    call(|| Out::sized("out", out, "out_size", out_size)?.put(find_geometry("geometry", geometry)?.info()))
}

/// Gets one child of a compound. The geometry in it is a new handle, for you to release.
///
/// Errors: `ERROR_OUT_OF_RANGE` unless the index is under the number of children.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dolmen_geometry_get_child(
    geometry: GeometryHandle,
    index: u32,
    out: *mut CompoundChild,
) -> Status {
    call(|| {
        let (out, compound) = (Out::new("out", out)?, find_geometry("geometry", geometry)?);
        let Child { geometry, frame, material } =
            compound.children().get(index as usize).cloned().ok_or_else(|| {
                let count = compound.children().len();
                Error::new(
                    Cause::OutOfRange,
                    format_args!("index is {index}; expected one under {count}, the number of children"),
                )
            })?;
        out.put(CompoundChild { geometry: GEOMETRIES.insert(geometry)?, frame, material: material.into() })
    })
}

/// Ends a handle. The shape lives on while colliders or other handles refer to it.
///
/// Errors: `ERROR_BUSY` if another thread is using this handle.
#[unsafe(no_mangle)]
pub extern "C" fn dolmen_geometry_release(geometry: GeometryHandle) -> Status {
    call(|| GEOMETRIES.remove("geometry", geometry))
}
