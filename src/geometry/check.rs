//! The checks that every kind of geometry shares.

use super::{Revolved, Shape, Tapered};
use crate::api::{MAX_COORDINATE, MAX_SIZE, MIN_SIZE};
use crate::error::{Cause, Error, Result};
use crate::math::{Mat3, Vec3};
use std::fmt::Display;

/// Between these sizes, in metres, a shape's inertia fits in an `f32`.
pub(super) const SMALLEST: f32 = MIN_SIZE;
pub(super) const LARGEST: f32 = MAX_SIZE;
/// Coordinates may reach further: a mesh can hold a planet.
pub(super) const FARTHEST: f32 = MAX_COORDINATE as f32;

pub(super) fn bad_geometry(message: impl Display) -> Error {
    Error::new(Cause::BadGeometry, message)
}

pub(super) fn size(name: &str, value: f32) -> Result<()> {
    size_or(name, value, "")
}

pub(super) fn size_or_zero(name: &str, value: f32) -> Result<()> {
    if value == 0.0 { Ok(()) } else { size_or(name, value, "0 or ") }
}

fn size_or(name: &str, value: f32, alternative: &str) -> Result<()> {
    if (SMALLEST..=LARGEST).contains(&value) {
        return Ok(());
    }
    let cause = if value.is_finite() { Cause::OutOfRange } else { Cause::NotFinite };
    Err(Error::new(cause, format_args!("{name} is {value}; expected {alternative}{SMALLEST:e} to {LARGEST:e}")))
}

pub(super) fn points(points: &[Vec3]) -> Result<()> {
    let Some(index) = points.iter().position(|point| !point.is_finite() || point.abs().largest() > FARTHEST) else {
        return Ok(());
    };
    let cause = if points[index].is_finite() { Cause::OutOfRange } else { Cause::NotFinite };
    let point = points[index].to_array();
    Err(Error::new(
        cause,
        format_args!("points[{index}] is {point:?}; expected finite coordinates within {FARTHEST:e}"),
    ))
}

/// The sizes and factors of a shape that was scaled or loaded. Scaling can take one side far outside the range that
/// the constructors allow, and scaling again and again could take it to 0 or infinity.
pub(super) fn proportions(shape: &Shape) -> Result<()> {
    const RANGE: [f32; 2] = [SMALLEST * SMALLEST, LARGEST * LARGEST];
    let gain =
        |matrix: &Mat3<f64>| matrix.columns().map(|column| column.length() as f32).into_iter().sum::<f32>() / 3.0;
    let sizes = match *shape {
        Shape::Sphere { radius } | Shape::Capsule { radius, half_length: 0.0 } => Vec3::splat(radius),
        Shape::Capsule { radius, half_length } => Vec3::new(radius, half_length, radius),
        Shape::Revolved(Revolved { radii: [0.0, radius] | [radius, 0.0], half_length }) => {
            Vec3::new(radius, half_length, radius)
        }
        Shape::Tapered(tapered) if tapered.bulge() > 2.0 * tapered.half_length => {
            let Tapered { radii, half_length } = tapered;
            return Err(bad_geometry(format_args!(
                "the radii are {radii:?}, so one ball holds the other; expected them within {} of each other",
                2.0 * half_length
            )));
        }
        Shape::Revolved(Revolved { radii, half_length }) | Shape::Tapered(Tapered { radii, half_length }) => {
            Vec3::new(radii[0], half_length, radii[1])
        }
        Shape::Cuboid { half } => half,
        Shape::Stretched(ref stretched) => Vec3::new(gain(&stretched.matrix), gain(&stretched.inverse), 1.0),
        Shape::Mesh(ref mesh) => mesh.scale().abs(),
        Shape::Heightfield(ref field) => field.scale.abs(),
        Shape::Hull(_) | Shape::Plane { .. } | Shape::Compound(_) => return Ok(()),
    };
    let (name, [least, most]) = (shape.name(), RANGE);
    if !sizes.to_array().iter().all(|size| (least..=most).contains(size)) {
        let sizes = sizes.to_array();
        return Err(bad_geometry(format_args!(
            "a {name} has the sizes or factors {sizes:?}; expected {least:e} to {most:e}"
        )));
    }
    let bounds = shape.bounds(Default::default());
    match bounds.lower.abs().at_least(bounds.upper.abs()).largest() {
        reach if reach <= most => Ok(()),
        reach => {
            Err(bad_geometry(format_args!("a {name} reaches {reach:e} from its origin; expected at most {most:e}")))
        }
    }
}
