//! Scaled shapes, which share the data of the originals.

use super::{Convex, Face, Geometry, Revolved, Shape, Tapered, check};
use crate::error::{Cause, Error, Result};
use crate::math::{Mat3, Point, Vec3};

/// A convex shape under a linear map that its own kind cannot absorb: an ellipsoid, say, or a scaled hull.
pub(crate) struct Stretched {
    /// Convex, and not itself stretched.
    pub base: Geometry,
    pub matrix: Mat3<f64>,
    pub inverse: Mat3<f64>,
}

impl Geometry {
    /// This shape with each coordinate multiplied by a factor, of size 0.000001 to 1,000,000. A negative one mirrors
    /// it, and a mesh's outside stays outside. The result is exact, so a sphere may become an ellipsoid. It shares this
    /// shape's vertices, triangles and heights.
    pub fn scaled(&self, scale: Vec3) -> Result<Self> {
        if scale == Vec3::splat(1.0) {
            return Ok(self.clone());
        }
        Self::check_scale(scale)?;
        let scaled = self.mapped(&diagonal(scale.to_f64()))?;
        let (shape, extent) = (scaled.shape(), scaled.shape().bounds(Default::default()).size().largest());
        let largest = if shape.is_solid() { 2.0 * check::LARGEST } else { 2.0 * check::FARTHEST };
        if (check::SMALLEST..=largest).contains(&extent) {
            return Ok(scaled);
        }
        let (scale, name) = (scale.to_array(), self.shape().name());
        let message = format_args!(
            "scale is {scale:?}, which makes the {name} {extent:e} across; expected {:e} to {largest:e}",
            check::SMALLEST
        );
        Err(Error::new(Cause::OutOfRange, message))
    }

    pub(crate) fn check_scale(scale: Vec3) -> Result<()> {
        let names = ["the size of scale.x", "the size of scale.y", "the size of scale.z"];
        names.into_iter().zip(scale.to_array()).try_for_each(|(name, factor)| check::size(name, factor.abs()).map(drop))
    }

    /// This shape under an invertible linear map.
    pub(super) fn mapped(&self, matrix: &Mat3<f64>) -> Result<Self> {
        let exact = Point::new(matrix.x.x, matrix.y.y, matrix.z.z);
        let is_diagonal = (0..3).all(|axis| {
            (matrix.columns()[axis] - diagonal(exact).columns()[axis]).length() <= 1e-6 * exact[axis].abs()
        });
        let (scale, size) = (exact.to_f32(), exact.to_f32().abs());
        let is_round = is_diagonal && (size.x - size.z).abs() <= 1e-6 * size.x;
        let is_uniform = is_round && (size.x - size.y).abs() <= 1e-6 * size.x;
        let scaled_ends =
            |[lower, upper]: [f32; 2]| if scale.y > 0.0 { [lower, upper] } else { [upper, lower] }.map(|r| r * size.x);
        let shape = match *self.shape() {
            Shape::Sphere { radius } if is_uniform => Shape::Sphere { radius: radius * size.x },
            Shape::Capsule { radius, half_length } if is_uniform => {
                Shape::Capsule { radius: radius * size.x, half_length: half_length * size.y }
            }
            Shape::Cuboid { half } if is_diagonal => Shape::Cuboid { half: half.scaled(size) },
            Shape::Revolved(Revolved { radii, half_length }) if is_round => {
                Shape::Revolved(Revolved { radii: scaled_ends(radii), half_length: half_length * size.y })
            }
            Shape::Tapered(Tapered { radii, half_length }) if is_uniform => {
                Shape::Tapered(Tapered { radii: scaled_ends(radii), half_length: half_length * size.y })
            }
            Shape::Plane { up } => Shape::Plane { up: up * scale.y.signum() },
            Shape::Mesh(ref mesh) if is_diagonal => Shape::Mesh(mesh.scaled(scale)),
            Shape::Heightfield(ref field) if is_diagonal => Shape::Heightfield(field.scaled(scale)),
            Shape::Mesh(_) | Shape::Heightfield(_) => {
                let name = self.shape().name();
                return Err(check::bad_geometry(format_args!(
                    "the scale would shear a {name} that is turned in a compound; expected a uniform one"
                )));
            }
            Shape::Compound(ref compound) => Shape::Compound(Box::new(compound.mapped(matrix)?)),
            Shape::Stretched(ref inner) => Stretched::shape(&inner.base, matrix.times(&inner.matrix)),
            _ => Stretched::shape(self, *matrix),
        };
        let explain = |error| Error::new(Cause::OutOfRange, format_args!("scale is too extreme: with it, {error}"));
        check::proportions(&shape).map_err(explain)?;
        Ok(Geometry::new(shape))
    }
}

impl Stretched {
    pub(super) fn shape(base: &Geometry, matrix: Mat3<f64>) -> Shape {
        Shape::Stretched(Box::new(Stretched { base: base.clone(), matrix, inverse: inverse(&matrix) }))
    }

    pub fn base(&self) -> Convex<'_> {
        self.base.shape().convex().expect("only convex shapes are stretched")
    }

    pub(super) fn support(&self, direction: Point) -> (Point, u32) {
        let (base, direction) = (self.base(), self.matrix.apply_transposed(direction));
        let (point, index) = base.core.support(direction);
        (self.matrix.apply(point + rounding_along(&base, direction)), index)
    }

    pub(super) fn roll(&self, point: Point, normals: [Point; 2]) -> Option<Point> {
        let normals = normals.map(|normal| self.matrix.apply_transposed(normal).normalized());
        self.base().roll(self.inverse.apply(point), normals).map(|way| self.matrix.apply(way))
    }

    pub(super) fn vertex(&self, index: u32) -> Point {
        self.matrix.apply(self.base().core.vertex(index))
    }

    pub(super) fn centre(&self) -> Point {
        self.matrix.apply(self.base().core.centre())
    }

    pub(super) fn inner_radius(&self) -> f32 {
        let shrinking = self.inverse.columns().map(Point::length);
        self.base.shape().inner_radius() / Point::from(shrinking).largest() as f32
    }

    pub(super) fn support_error(&self) -> f64 {
        let (base, stretching) = (self.base(), self.matrix.columns().map(Point::length));
        (base.core.support_error() + 1e-7 * f64::from(base.rounding)) * Point::from(stretching).largest()
    }

    /// The outward unit normal where the base has `normal`.
    pub fn normal(&self, normal: Point) -> Point {
        self.inverse.apply_transposed(normal).normalized()
    }

    pub(super) fn face(&self, unit: Point, face: &mut Face) {
        let (base, direction) = (self.base(), self.matrix.apply_transposed(unit).normalized());
        base.core.face(direction, face);
        face.normal = self.normal(face.normal);
        let rounding = rounding_along(&base, direction);
        for corner in face.corners.iter_mut().chain(&mut face.inner) {
            corner.0 = self.matrix.apply(corner.0 + rounding);
        }
        if face.is_uneven {
            face.normal = unit;
        }
        face.is_curved |= base.rounding > 0.0;
        if self.matrix.determinant() < 0.0 {
            face.corners.reverse();
        }
    }
}

fn rounding_along(convex: &Convex, direction: Point) -> Point {
    if convex.rounding == 0.0 { Point::zero() } else { direction.normalized() * f64::from(convex.rounding) }
}

fn diagonal(scale: Point) -> Mat3<f64> {
    Mat3 { x: Vec3::X.to_f64() * scale.x, y: Vec3::Y.to_f64() * scale.y, z: Vec3::Z.to_f64() * scale.z }
}

fn inverse(matrix: &Mat3<f64>) -> Mat3<f64> {
    let (Mat3 { x, y, z }, volume) = (*matrix, matrix.determinant());
    Mat3 { x: y.cross(z) / volume, y: z.cross(x) / volume, z: x.cross(y) / volume }.transposed()
}
