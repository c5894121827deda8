//! Three-vectors.

use super::Real;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

/// Three components.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

/// A direction, offset or rate.
pub type Vec3 = Vector<f32>;
/// A position in the world, in metres.
pub type Point = Vector<f64>;

impl<T> Vector<T> {
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Vector { x, y, z }
    }

    #[inline(always)]
    pub fn to_array(self) -> [T; 3]
    where
        T: Copy,
    {
        [self.x, self.y, self.z]
    }
}

impl Vec3 {
    pub const ZERO: Self = Self::new(0.0, 0.0, 0.0);
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    #[inline(always)]
    pub fn to_f64(self) -> Point {
        Point::new(self.x.into(), self.y.into(), self.z.into())
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }
}

impl Point {
    #[inline(always)]
    pub fn to_f32(self) -> Vec3 {
        Vec3::new(self.x as f32, self.y as f32, self.z as f32)
    }
}

impl<T: Real> Vector<T> {
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self::new(value, value, value)
    }

    #[inline(always)]
    pub(crate) fn zero() -> Self {
        Self::splat(T::zero())
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub(crate) fn broadcast(vector: Vec3) -> Self {
        Self::new(T::splat(vector.x), T::splat(vector.y), T::splat(vector.z))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn length_squared(self) -> T {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> T {
        self.length_squared().sqrt()
    }

    /// The unit vector along this one, or zero if it has no length.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self * self.length().inverse_or_zero()
    }

    /// The part of it that is square to a unit axis.
    #[inline(always)]
    pub(crate) fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    /// The product, component by component.
    #[inline(always)]
    pub(crate) fn scaled(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    #[inline(always)]
    pub(crate) fn negative_part(self) -> Self {
        Self::new(self.x.negative_part(), self.y.negative_part(), self.z.negative_part())
    }

    #[inline(always)]
    pub(crate) fn at_most(self, bound: Self) -> Self {
        Self::new(self.x.at_most(bound.x), self.y.at_most(bound.y), self.z.at_most(bound.z))
    }

    #[inline(always)]
    pub(crate) fn at_least(self, bound: Self) -> Self {
        Self::new(self.x.at_least(bound.x), self.y.at_least(bound.y), self.z.at_least(bound.z))
    }

    #[inline(always)]
    pub(crate) fn smallest(self) -> T {
        self.x.at_most(self.y).at_most(self.z)
    }

    #[inline(always)]
    pub(crate) fn largest(self) -> T {
        self.x.at_least(self.y).at_least(self.z)
    }

    #[inline(always)]
    pub(crate) fn select(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self::new(T::select(mask, yes.x, no.x), T::select(mask, yes.y, no.y), T::select(mask, yes.z, no.z))
    }

    /// This vector, shortened if it is longer than `limit`.
    #[inline(always)]
    pub(crate) fn no_longer_than(self, limit: T) -> Self {
        let length = self.length();
        self * T::select(limit.less(length), limit / length, T::one())
    }

    /// Two unit vectors whose cross product is this unit vector (Duff et al. 2017, listing 3).
    #[inline(always)]
    pub(crate) fn tangents(self) -> [Self; 2] {
        let sign = T::select(self.z.less(T::zero()), -T::one(), T::one());
        let a = -T::one() / (sign + self.z);
        let b = self.x * self.y * a;
        [
            Self::new(T::one() + sign * self.x * self.x * a, sign * b, -sign * self.x),
            Self::new(b, sign + self.y * self.y * a, -self.y),
        ]
    }
}

impl<T> From<[T; 3]> for Vector<T> {
    #[inline(always)]
    fn from([x, y, z]: [T; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl<T: Real> Add for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Real> Sub for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Real> Neg for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<T: Real> Mul<T> for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<T: Real> Div<T> for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl<T: Real> AddAssign for Vector<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<T: Real> SubAssign for Vector<T> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<T> Index<usize> for Vector<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, axis: usize) -> &T {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl<T> IndexMut<usize> for Vector<T> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            2 => &mut self.z,
            _ => panic!("a vector has three axes"),
        }
    }
}
