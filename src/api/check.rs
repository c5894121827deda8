//! Checks of the values that callers pass. Each error names the argument, its value and what was expected.

use super::{Id, MAX_COORDINATE, MAX_MAGNITUDE, MAX_OFFSET};
use crate::error::{Cause, Error, Result};
use crate::math::{Frame, Point, Pose, Quat, Vec3};
use std::fmt::{Debug, Display};
use std::ops::Neg;

#[inline]
pub(crate) fn within<T: Copy + Debug + Into<f64>>(name: impl Display, value: T, lower: T, upper: T) -> Result<T> {
    let number = value.into();
    if lower.into() <= number && number <= upper.into() {
        return Ok(value);
    }
    let (cause, noun) = if number.is_finite() { (Cause::OutOfRange, "a") } else { (Cause::NotFinite, "a finite") };
    Err(Error::new(cause, format_args!("{name} is {value:?}; expected {noun} number from {lower:?} to {upper:?}")))
}

/// For the length of a list.
#[inline]
pub(crate) fn count(name: impl Display, count: usize, most: u32) -> Result<()> {
    if count <= most as usize {
        return Ok(());
    }
    Err(Error::new(Cause::OutOfRange, format_args!("the number of {name} is {count}; expected at most {most}")))
}

#[inline]
pub(crate) fn not_negative(name: impl Display, value: f32) -> Result<f32> {
    within(name, value, 0.0, MAX_MAGNITUDE)
}

#[inline]
pub(crate) fn flag(name: impl Display, value: u32) -> Result<bool> {
    within(name, value, 0, 1).map(|value| value == 1)
}

/// For constants that count up from 0, of which there are `count`.
#[inline]
pub(crate) fn constant(name: impl Display, value: u32, count: u32, family: &str) -> Result<u32> {
    if value < count {
        return Ok(value);
    }
    Err(Error::new(Cause::UnknownConstant, format_args!("{name} is {value}; expected a {family}* constant")))
}

#[inline]
pub(crate) fn vector_within(name: impl Display, vector: Vec3, limit: f32) -> Result<Vec3> {
    components_within(name, vector.to_array(), limit).map(|()| vector)
}

/// Naming a component costs more than checking it, so names wait until one is known to be bad.
#[inline(always)]
fn components_within<T: Copy + Debug + Into<f64> + Neg<Output = T>>(
    name: impl Display,
    values: [T; 3],
    limit: T,
) -> Result<()> {
    #[cold]
    fn explain<T: Copy + Debug + Into<f64>>(name: &dyn Display, values: [T; 3], lower: T, upper: T) -> Result<()> {
        let mut named = ['x', 'y', 'z'].into_iter().zip(values);
        named.try_for_each(|(axis, value)| within(format_args!("{name}.{axis}"), value, lower, upper).map(drop))
    }
    if values.iter().all(|&value| value.into().abs() <= limit.into()) {
        Ok(())
    } else {
        explain(&name, values, -limit, limit)
    }
}

#[inline]
pub(crate) fn vector(name: impl Display, vector: Vec3) -> Result<Vec3> {
    vector_within(name, vector, MAX_MAGNITUDE)
}

#[inline]
pub(crate) fn point(name: impl Display, point: Point) -> Result<Point> {
    components_within(name, point.to_array(), MAX_COORDINATE).map(|()| point)
}

/// For a move that comes after the solver's own check of the range.
#[inline]
pub(crate) fn kept_in_range(point: Point) -> Point {
    point.at_most(Point::splat(MAX_COORDINATE)).at_least(Point::splat(-MAX_COORDINATE))
}

/// Whether something that should be of unit length needs normalising. One that is unit to rounding is left
/// alone, so that a value that was read can be written back without changing a bit.
#[inline]
fn needs_normalising(name: impl Display, value: impl Debug, length_squared: f32) -> Result<bool> {
    let error = (length_squared - 1.0).abs();
    if error <= 0.2 {
        return Ok(error > 1e-6);
    }
    let (cause, finite) = if error.is_finite() { (Cause::NotUnit, "") } else { (Cause::NotFinite, "finite and ") };
    Err(Error::new(cause, format_args!("{name} is {value:?}; expected it to be {finite}of length 1")))
}

#[inline]
pub(crate) fn direction(name: impl Display, direction: Vec3) -> Result<Vec3> {
    let normalise = needs_normalising(name, direction.to_array(), direction.length_squared())?;
    Ok(if normalise { direction.normalized() } else { direction })
}

pub(crate) fn direction_or_zero(name: impl Display, vector: Vec3) -> Result<Vec3> {
    if vector == Vec3::ZERO { Ok(vector) } else { direction(name, vector) }
}

/// For a unit `forward` that goes with a unit `up`.
pub(crate) fn square_to_up(forward: Vec3, up: Vec3) -> Result<()> {
    if up.dot(forward).abs() <= 1e-3 {
        return Ok(());
    }
    let message = format_args!("def.forward is {:?}; expected it at right angles to def.up", forward.to_array());
    Err(Error::new(Cause::Incompatible, message))
}

#[inline]
pub(crate) fn rotation(name: impl Display, rotation: Quat) -> Result<Quat> {
    let Quat { x, y, z, w } = rotation;
    Ok(if needs_normalising(name, [x, y, z, w], rotation.length_squared())? { rotation.normalized() } else { rotation })
}

pub(crate) fn pose(name: impl Display, pose: &Pose) -> Result<Pose> {
    Ok(Pose {
        position: point(format_args!("{name}.position"), pose.position)?,
        rotation: rotation(format_args!("{name}.rotation"), pose.rotation)?,
    })
}

pub(crate) fn frame(name: impl Display, frame: &Frame) -> Result<Frame> {
    Ok(Frame {
        position: vector_within(format_args!("{name}.position"), frame.position, MAX_OFFSET)?,
        rotation: rotation(format_args!("{name}.rotation"), frame.rotation)?,
    })
}

/// Checks each element of the array `name`, and puts the index of a bad one before its message.
#[inline]
pub(crate) fn each<T, U>(name: &str, items: impl IntoIterator<Item = T>, check: impl Fn(T) -> Result<U>) -> Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        check(item).map_err(|error| Error::new(error.cause(), format_args!("in {name}[{index}], {error}")))?;
    }
    Ok(())
}

/// The error for an id that names no live object of the kind `wanted`.
#[cold]
pub(crate) fn bad_handle(name: impl Display, id: u64, wanted: u32) -> Error {
    let (kind, noun) = (Id::unpack(id).kind, Id::NOUNS[wanted as usize]);
    let (cause, fault) = match Id::NOUNS.get(kind as usize) {
        _ if id == 0 => (Cause::NullHandle, "null".to_string()),
        _ if kind == wanted => (Cause::StaleHandle, "stale".to_string()),
        Some(other) if kind != 0 => (Cause::WrongHandleKind, format!("of the wrong kind ({other})")),
        _ => (Cause::WrongHandleKind, "of the wrong kind (not a handle)".to_string()),
    };
    Error::new(cause, format_args!("{name} is {id:#x}, which is {fault}; expected a live {noun}")).about(id)
}
