//! Vectors, rotations and small matrices, written once for `f32`, `f64` and SIMD lanes.

mod aabb;
mod matrix;
mod pose;
mod quaternion;
#[cfg(test)]
pub(crate) mod random;
mod real;
mod region;
mod vector;

pub(crate) use aabb::Aabb;
pub(crate) use matrix::{Mat3, Sym3};
pub use pose::{Frame, Pose};
pub use quaternion::{Quat, Quaternion};
pub use real::Real;
pub(crate) use region::Region;
pub use vector::{Point, Vec3, Vector};

/// `array::map` for two sides. That one is often left as a call, with its arguments in memory.
#[inline(always)]
pub(crate) fn both<T, U>([first, second]: [T; 2], mut each: impl FnMut(T) -> U) -> [U; 2] {
    [each(first), each(second)]
}
