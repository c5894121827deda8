//! Immutable shapes, with their bounds and masses.

mod check;
mod compound;
mod convex;
mod crease;
#[cfg(feature = "decomposition")]
mod decomposition;
mod fingerprint;
mod heightfield;
mod hull;
mod info;
#[cfg(feature = "decomposition")]
mod lids;
mod mass;
mod mesh;
mod path;
mod pieces;
mod portable;
mod revolved;
mod scale;
mod shape;
mod tapered;
mod tessellate;
#[cfg(test)]
mod tests;
mod triangle;
mod twins;

use crate::api::{HOLE, MESH_CLOCKWISE, MESH_TWO_SIDED, NO_MATERIAL};
use crate::error::Result;
use crate::math::Vec3;
pub use compound::Child;
pub(crate) use compound::{Compound, check_compound_count};
pub(crate) use convex::{CUBOID_FACES, Convex, Core, Face};
pub(crate) use crease::Crease;
pub(crate) use heightfield::Heightfield;
pub use heightfield::Heights;
pub(crate) use hull::{Edge, Hull, LEVEL_SLOPE};
pub(crate) use mass::MassProperties;
pub(crate) use mesh::Locality;
pub(crate) use mesh::{Mesh, check_mesh_counts};
pub(crate) use path::Path;
pub(crate) use pieces::{BoxSweep, Label, Piece};
pub(crate) use revolved::Revolved;
pub(crate) use scale::Stretched;
pub(crate) use shape::{Shape, turned};
use std::sync::Arc;
pub(crate) use tapered::Tapered;
pub(crate) use triangle::Triangle;
pub(crate) use twins::Twins;

/// An immutable shape. Clones share it, and any number of colliders in any worlds may use it. Sizes are in metres.
pub struct Geometry(Arc<Shape>);

impl Clone for Geometry {
    fn clone(&self) -> Self {
        Geometry(self.0.clone())
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

impl Geometry {
    /// A ball about the origin.
    pub fn sphere(radius: f32) -> Result<Self> {
        check::size("radius", radius)?;
        Ok(Self::new(Shape::Sphere { radius }))
    }

    /// A box about the origin, from half its edge lengths. One of them may be 0, which makes a plate with no mass.
    pub fn cuboid(half: Vec3) -> Result<Self> {
        for (name, value) in ["half_x", "half_y", "half_z"].into_iter().zip(half.to_array()) {
            check::size_or_zero(name, value)?;
        }
        match half.to_array().iter().filter(|&&value| value == 0.0).count() {
            0 => Ok(Self::new(Shape::Cuboid { half })),
            1 => Self::hull(&std::array::from_fn::<_, 8, _>(|index| convex::cuboid_corner(half, index as u32))),
            _ => Err(check::bad_geometry(format_args!(
                "the half extents are {:?}; expected at least two above 0",
                half.to_array()
            ))),
        }
    }

    /// All points within `radius` of the segment from `-half_length` to `half_length` along y.
    pub fn capsule(radius: f32, half_length: f32) -> Result<Self> {
        check::size("radius", radius)?;
        check::size_or_zero("half_length", half_length)?;
        Ok(Self::new(Shape::Capsule { radius, half_length }))
    }

    /// A true cylinder, from `-half_length` to `half_length` along y.
    pub fn cylinder(radius: f32, half_length: f32) -> Result<Self> {
        check::size("radius", radius)?;
        Self::tapered_cylinder(radius, radius, half_length)
    }

    /// A true cone, with its base at `-half_length` on y and its tip at `half_length`.
    pub fn cone(radius: f32, half_length: f32) -> Result<Self> {
        check::size("radius", radius)?;
        Self::tapered_cylinder(radius, 0.0, half_length)
    }

    /// The solid between a disc at `-half_length` on y and another at `half_length`. One radius may be 0.
    pub fn tapered_cylinder(lower_radius: f32, upper_radius: f32, half_length: f32) -> Result<Self> {
        check::size_or_zero("lower_radius", lower_radius)?;
        let check_upper = if lower_radius == 0.0 { check::size } else { check::size_or_zero };
        check_upper("upper_radius", upper_radius)?;
        check::size("half_length", half_length)?;
        Ok(Self::new(Shape::Revolved(Revolved { radii: [lower_radius + 0.0, upper_radius + 0.0], half_length })))
    }

    /// The convex hull of a ball at `-half_length` on y and another at `half_length`. Neither may hold the other.
    pub fn tapered_capsule(lower_radius: f32, upper_radius: f32, half_length: f32) -> Result<Self> {
        check::size("lower_radius", lower_radius)?;
        check::size("upper_radius", upper_radius)?;
        if lower_radius == upper_radius {
            return Self::capsule(lower_radius, half_length);
        }
        check::size("half_length", half_length)?;
        let shape = Shape::Tapered(Tapered { radii: [lower_radius, upper_radius], half_length });
        check::proportions(&shape)?;
        Ok(Self::new(shape))
    }

    /// All of space below y = 0, with no mass.
    pub fn plane() -> Self {
        Self::new(Shape::Plane { up: 1.0 })
    }

    /// The convex hull of any points. If they lie in one plane, it is a plate with no mass.
    pub fn hull(points: &[Vec3]) -> Result<Self> {
        Self::simplified_hull(points, u32::MAX)
    }

    /// A hull of at most `max_vertices` of the points, and at least 4. It takes the one furthest outside until it has
    /// that many, so it lies within their whole hull.
    pub fn simplified_hull(points: &[Vec3], max_vertices: u32) -> Result<Self> {
        crate::api::check::within("max_vertices", max_vertices, 4, u32::MAX)?;
        Ok(Self::new(Shape::Hull(Hull::new(points, max_vertices as usize)?)))
    }

    /// A surface of triangles. With `flags` 0 they are one-sided and wind counter-clockwise when seen
    /// from outside; see [`MESH_TWO_SIDED`] and [`MESH_CLOCKWISE`].
    pub fn mesh(points: &[Vec3], triangles: &[[u32; 3]], flags: u32) -> Result<Self> {
        Self::mesh_with_materials(points, triangles, &[], flags)
    }

    /// A mesh with a material's number, or [`NO_MATERIAL`], for each triangle.
    pub fn mesh_with_materials(points: &[Vec3], triangles: &[[u32; 3]], materials: &[u16], flags: u32) -> Result<Self> {
        Ok(Self::new(Shape::Mesh(Mesh::new(points, triangles, materials, flags)?)))
    }

    /// Terrain that faces up y, with no mass. The first height is over the origin, and `spacing` is along x and z.
    /// Cell `n` has the triangles `2 n` and `2 n + 1`, split along the diagonal from its high x, low z corner.
    pub fn heightfield(heights: &Heights, spacing: [f32; 2]) -> Result<Self> {
        Ok(Self::new(Shape::Heightfield(Heightfield::new(heights, spacing)?)))
    }

    /// This heightfield with a patch replaced, from the height at column `first[0]` and row `first[1]` on. The two
    /// share all but the tiles of 32 by 32 cells that the patch touches.
    pub fn with_heights(&self, first: [u32; 2], patch: &Heights) -> Result<Self> {
        Ok(Self::new(Shape::Heightfield(self.as_heightfield()?.edited(first, patch)?)))
    }

    /// A rectangle of this heightfield's heights, and the materials between them, as [`Heights`] holds them.
    pub fn heights(&self, first: [u32; 2], counts: [u32; 2]) -> Result<(Vec<f32>, Vec<u16>)> {
        self.as_heightfield()?.read(first, counts)
    }

    fn as_heightfield(&self) -> Result<&Heightfield> {
        match self.shape() {
            Shape::Heightfield(field) => Ok(field),
            other => {
                Err(check::bad_geometry(format_args!("the geometry is a {}; expected a heightfield", other.name())))
            }
        }
    }

    /// Many shapes as one, with a tree over them. Its mass is the sum of theirs, overlaps included.
    pub fn compound(children: &[Child]) -> Result<Self> {
        Ok(Self::new(Shape::Compound(Box::new(Compound::new(children)?))))
    }

    fn new(shape: Shape) -> Self {
        Geometry(Arc::new(shape))
    }

    #[inline]
    pub(crate) fn shape(&self) -> &Shape {
        &self.0
    }
}

impl std::fmt::Debug for Geometry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Geometry({})", self.shape().name())
    }
}
