//! How sharply a surface folds at a triangle's edge. It tells real edges from the ones that must not be felt.

use crate::math::{Point, Real};

/// The angle by which the neighbour folds away from the front: positive at a ridge, negative in a valley. Its size is
/// stored as 127 sqrt(sin(angle / 2)), rounded down, which is finest where the surface is nearly flat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crease(i8);

crate::persist::words! {
    Crease: |crease| crease.0 as u8, |word| u8::try_from(word).ok().map(|byte| Crease(byte as i8));
}

impl Crease {
    pub const FLAT: Self = Crease(0);
    /// No neighbour: a ridge from both sides.
    pub const OPEN: Self = Crease(i8::MIN);
    pub const ROOT_STEP: f32 = 1.0 / 127.0;
    /// Rounding takes no more than this many radians off half of a ridge's angle.
    pub const TOLERANCE: f64 = 5e-4;

    /// The crease at an edge along `along`, counter-clockwise about the unit `normal`, with a
    /// neighbour that reaches from the edge by `reach`.
    #[inline]
    pub(super) fn new(normal: Point, along: Point, reach: Point) -> Self {
        // Both are too long by the edge's length.
        let (outward, down) = (reach.dot(along.cross(normal)), -reach.dot(normal) * along.length());
        // A neighbour that lies on the triangle is a copy of it, or its back.
        if outward <= 0.0 && down.abs() <= -1e-4 * outward {
            return Crease::OPEN;
        }
        let cosine = outward / (outward * outward + down * down).sqrt();
        let size = (127.0 * (0.5 - 0.5 * cosine).at_least(0.0).sqrt().sqrt()) as i8;
        Crease(if down < 0.0 { -size } else { size })
    }

    /// The `reach` that `new` was given, to the middle of its rounding, if the edge is neither flat nor open.
    pub(super) fn reach(self, normal: Point, along: Point) -> Option<Point> {
        let root = ((f64::from(self.0).abs() + 0.5) / 127.0).at_most(0.9999);
        let (sine, cosine) = (root * root, (1.0 - root * root * root * root).sqrt());
        let down = 2.0 * sine * cosine * f64::from(self.0.signum());
        let reach = along.cross(normal).normalized() * (1.0 - 2.0 * sine * sine) - normal * down;
        (self != Crease::FLAT && self != Crease::OPEN).then_some(reach)
    }

    /// The crease of an edge that has both neighbours: each side sees the one that hides more of the edge.
    pub(super) fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Crease::OPEN, only) | (only, Crease::OPEN) => only,
            _ if self.0.signum() != other.0.signum() => Crease::FLAT,
            _ => Crease(self.0.signum() * self.0.abs().min(other.0.abs())),
        }
    }

    /// The square root of the sine of half the angle, with its sign. It is short by up to `ROOT_STEP`, and over 1 in size
    /// for an open edge.
    #[inline(always)]
    pub fn root(self) -> f32 {
        f32::from(self.0) * Self::ROOT_STEP
    }

    /// The same edge from behind.
    #[inline]
    pub fn reversed(self) -> Self {
        Crease(self.0.wrapping_neg())
    }

    /// The cosine of the largest angle by which a contact's normal may lean from the triangle's over this edge.
    #[inline]
    pub fn widest_cosine(self) -> f64 {
        let root = f64::from(if self == Crease::OPEN { u8::MAX } else { self.0.max(0) as u8 }) * (1.0 / 127.0);
        1.0 - 2.0 * (root * root) * (root * root)
    }
}
