//! Rotations as unit quaternions.

use super::{Mat3, Real, Vec3, Vector};
use std::ops::Mul;

/// Four components, of which `w` is the scalar part.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quaternion<T> {
    pub x: T,
    pub y: T,
    pub z: T,
    pub w: T,
}

/// A rotation, as a unit quaternion.
pub type Quat = Quaternion<f32>;

impl<T> Quaternion<T> {
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T, w: T) -> Self {
        Quaternion { x, y, z, w }
    }
}

impl Quat {
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// A right-handed turn of `angle` radians about the unit vector `axis`.
    pub fn from_axis_angle(axis: Vec3, angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(0.5 * angle);
        Self::from_parts(axis * sin, cos)
    }

    /// The shortest turn that takes the unit vector `from` to the unit vector `to`.
    pub fn from_arc(from: Vec3, to: Vec3) -> Self {
        let half_way = from + to;
        if half_way.length_squared() < 1e-10 {
            return Self::from_parts(from.tangents()[0], 0.0);
        }
        Self::from_parts(from.cross(half_way), 0.5 * half_way.length_squared()).normalized()
    }

    #[inline(always)]
    pub(crate) fn to_f64(self) -> Quaternion<f64> {
        Quaternion::from_parts(self.vector().to_f64(), self.w.into())
    }
}

impl Quaternion<f64> {
    #[inline]
    pub(crate) fn to_f32(self) -> Quat {
        Quat::from_parts(self.vector().to_f32(), self.w as f32)
    }
}

impl<T: Real> Quaternion<T> {
    #[inline(always)]
    pub(crate) fn from_parts(vector: Vector<T>, w: T) -> Self {
        Self::new(vector.x, vector.y, vector.z, w)
    }

    #[inline(always)]
    pub(crate) fn select(mask: T::Mask, yes: Self, no: Self) -> Self {
        Self::from_parts(Vector::select(mask, yes.vector(), no.vector()), T::select(mask, yes.w, no.w))
    }

    #[inline(always)]
    pub(crate) fn vector(self) -> Vector<T> {
        Vector::new(self.x, self.y, self.z)
    }

    /// The opposite rotation.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self::from_parts(-self.vector(), self.w)
    }

    #[inline(always)]
    pub(crate) fn length_squared(self) -> T {
        self.vector().length_squared() + self.w * self.w
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = T::one() / self.length_squared().sqrt();
        Self::from_parts(self.vector() * scale, self.w * scale)
    }

    #[inline(always)]
    pub fn rotate(self, vector: Vector<T>) -> Vector<T> {
        let half = self.vector().cross(vector);
        let twice = half + half;
        vector + twice * self.w + self.vector().cross(twice)
    }

    #[inline(always)]
    pub fn unrotate(self, vector: Vector<T>) -> Vector<T> {
        self.inverse().rotate(vector)
    }

    #[inline(always)]
    pub(crate) fn to_matrix(self) -> Mat3<T> {
        let Self { x, y, z, w } = self;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Mat3 {
            x: Vector::new(T::one() - (yy + zz), xy + wz, xz - wy),
            y: Vector::new(xy - wz, T::one() - (xx + zz), yz + wx),
            z: Vector::new(xz + wy, yz - wx, T::one() - (xx + yy)),
        }
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` turns by `b` and then by `a`.
impl<T: Real> Mul for Quaternion<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.vector(), other.vector());
        Self::from_parts(b * self.w + a * other.w + a.cross(b), self.w * other.w - a.dot(b))
    }
}

impl Quat {
    /// Takes x to the unit vector `x`, and y as near to `y` as that allows.
    pub(crate) fn from_axes(x: Vec3, y: Vec3) -> Self {
        // Half a turn first keeps the arc short, where it is well conditioned.
        let flip = if x.x < 0.0 { Quat::new(0.0, 1.0, 0.0, 0.0) } else { Quat::IDENTITY };
        let arc = Quat::from_arc(flip.rotate(Vec3::X), x) * flip;
        let local = arc.unrotate(y);
        (arc * Quat::from_axis_angle(Vec3::X, libm::atan2f(local.z, local.y))).normalized()
    }

    /// The axis times the angle, by the shorter way round.
    pub(crate) fn to_rotation_vector(self) -> Vec3 {
        let sine = self.vector().length();
        self.vector() * (2.0 * libm::atan2f(sine, self.w.abs()) * sine.inverse_or_zero()).copysign(self.w)
    }

    pub(crate) fn from_rotation_vector(vector: Vec3) -> Self {
        Quat::from_axis_angle(vector.normalized(), vector.length())
    }
}
