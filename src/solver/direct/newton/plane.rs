//! Vectors and symmetric matrices in the plane of a friction cone.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Plane(pub f64, pub f64);

impl Plane {
    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.0 * other.0 + self.1 * other.1
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The unit vector along this one, or along the first axis if this one is zero.
    #[inline(always)]
    pub fn direction(self) -> Self {
        let length = self.length();
        if length > 1e-150 { self * (1.0 / length) } else { Plane(1.0, 0.0) }
    }

    #[inline(always)]
    pub fn no_longer_than(self, limit: f64) -> Self {
        if self.dot(self) > limit * limit { self.direction() * limit } else { self }
    }
}

impl Add for Plane {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Plane(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Plane {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Plane(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<f64> for Plane {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Plane(self.0 * factor, self.1 * factor)
    }
}

/// A symmetric matrix, by a unit eigenvector and the two eigenvalues.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stretch {
    pub axis: Plane,
    pub along: f64,
    pub across: f64,
}

impl Stretch {
    #[inline(always)]
    pub fn uniform(value: f64) -> Self {
        Stretch { axis: Plane(1.0, 0.0), along: value, across: value }
    }

    #[inline(always)]
    pub fn apply(&self, vector: Plane) -> Plane {
        let normal = Plane(-self.axis.1, self.axis.0);
        self.axis * (self.along * self.axis.dot(vector)) + normal * (self.across * normal.dot(vector))
    }
}
