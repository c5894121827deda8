//! Short ways to write vectors and rotations.

use dolmen::{Point, Quat, Vec3};

/// Three coordinates, as a vector of either precision or an array of numbers.
pub trait Xyz: Sized {
    fn point(self) -> Point;

    fn vector(self) -> Vec3 {
        self.point().to_f32()
    }
}

impl<T: Into<f64>> Xyz for [T; 3] {
    fn point(self) -> Point {
        self.map(T::into).into()
    }
}

impl Xyz for Vec3 {
    fn point(self) -> Point {
        self.to_f64()
    }
}

impl Xyz for Point {
    fn point(self) -> Point {
        self
    }
}

pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// A right-handed turn in radians, about an axis of any length.
pub fn turn(axis: impl Xyz, angle: f32) -> Quat {
    Quat::from_axis_angle(axis.vector().normalized(), angle)
}

/// The length of a vector's shadow on the ground.
pub fn horizontal(vector: impl Xyz) -> f64 {
    Point { y: 0.0, ..vector.point() }.length()
}

/// The angle between two rotations, in radians.
pub fn angle_between(a: Quat, b: Quat) -> f64 {
    let Quat { x, y, z, w } = a * b.inverse();
    2.0 * libm::atan2([x, y, z].point().length(), w.abs().into())
}
