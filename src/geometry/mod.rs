//! Immutable shapes, with their bounds and masses.

mod check;
mod convex;
mod fingerprint;
mod hull;
mod mass;
mod mesh;
mod shape;
mod tessellate;

use crate::api::{MESH_CLOCKWISE, MESH_TWO_SIDED};
use crate::error::Result;
use crate::math::Vec3;
pub(crate) use convex::{Convex, Core, Face};
pub(crate) use hull::Hull;
pub(crate) use mass::MassProperties;
pub(crate) use mesh::{Crease, Mesh, Triangle};
pub(crate) use shape::Shape;
use std::sync::Arc;

/// An immutable shape. Clones share it, and any number of colliders in any worlds may use it. Sizes are in metres.
#[derive(Clone)]
pub struct Geometry(Arc<Shape>);

impl Geometry {
    /// A ball about the origin.
    pub fn sphere(radius: f32) -> Result<Self> {
        check::size("radius", radius)?;
        Ok(Shape::Sphere { radius }.into())
    }

    /// A box about the origin, from half its edge lengths. One of them may be 0, which makes a plate with no mass.
    pub fn cuboid(half: Vec3) -> Result<Self> {
        for (name, value) in ["half_x", "half_y", "half_z"].into_iter().zip(half.to_array()) {
            check::size_or_zero(name, value)?;
        }
        match half.to_array().iter().filter(|&&value| value == 0.0).count() {
            0 => Ok(Shape::Cuboid { half }.into()),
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
        Ok(Shape::Capsule { radius, half_length }.into())
    }

    /// The convex hull of any points. If they lie in one plane, it is a plate with no mass.
    pub fn hull(points: &[Vec3]) -> Result<Self> {
        Ok(Shape::Hull(Hull::new(points)?).into())
    }

    /// A surface of triangles, with no mass. With `flags` 0 they are one-sided and wind counter-clockwise when seen
    /// from outside; see [`MESH_TWO_SIDED`] and [`MESH_CLOCKWISE`].
    pub fn mesh(points: &[Vec3], triangles: &[[u32; 3]], flags: u32) -> Result<Self> {
        Ok(Shape::Mesh(Mesh::new(points, triangles, flags)?).into())
    }

    #[inline]
    pub(crate) fn shape(&self) -> &Shape {
        &self.0
    }
}

impl From<Shape> for Geometry {
    fn from(shape: Shape) -> Self {
        Geometry(Arc::new(shape))
    }
}

impl std::fmt::Debug for Geometry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Geometry({})", self.shape().name())
    }
}
