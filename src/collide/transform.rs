//! Where one shape lies in the frame of another.

use crate::math::{Mat3, Point, Quat, Quaternion};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub rotation: Mat3<f64>,
    pub position: Point,
}

impl Transform {
    pub const IDENTITY: Self = Transform {
        rotation: Mat3 { x: Point::new(1.0, 0.0, 0.0), y: Point::new(0.0, 1.0, 0.0), z: Point::new(0.0, 0.0, 1.0) },
        position: Point::new(0.0, 0.0, 0.0),
    };

    #[inline]
    pub fn inverse(&self) -> Self {
        Transform { rotation: self.rotation.transposed(), position: self.undo(Point::zero()) }
    }

    #[inline(always)]
    pub fn apply(&self, point: Point) -> Point {
        self.rotation.apply(point) + self.position
    }

    #[inline(always)]
    pub fn undo(&self, point: Point) -> Point {
        self.rotation.apply_transposed(point - self.position)
    }
}

/// One Newton step removes the error in length that rounding to `f32` left, which would scale a large shape visibly.
#[inline(always)]
pub(super) fn unit(rotation: Quat) -> Quaternion<f64> {
    let rotation = rotation.to_f64();
    let scale = 1.5 - 0.5 * rotation.length_squared();
    Quaternion::from_parts(rotation.vector() * scale, rotation.w * scale)
}
