//! Axis-aligned bounding boxes.

use super::{Point, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub lower: Vec3,
    pub upper: Vec3,
}

impl Aabb {
    /// Overlaps nothing, and leaves a union unchanged.
    pub const EMPTY: Self = Aabb {
        lower: Vec3::new(f32::INFINITY, f32::INFINITY, f32::INFINITY),
        upper: Vec3::new(f32::NEG_INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY),
    };

    #[inline]
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Aabb { lower: centre - half, upper: centre + half }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Aabb { lower: self.lower.at_most(other.lower), upper: self.upper.at_least(other.upper) }
    }

    #[inline]
    pub fn including(&self, point: Vec3) -> Self {
        self.union(&Aabb { lower: point, upper: point })
    }

    #[inline]
    pub fn padded(&self, margin: f32) -> Self {
        Aabb { lower: self.lower - Vec3::splat(margin), upper: self.upper + Vec3::splat(margin) }
    }

    /// Covers this box all along its way through `displacement`.
    #[inline]
    pub fn swept(&self, displacement: Vec3) -> Self {
        Aabb { lower: self.lower + displacement.negative_part(), upper: self.upper + displacement.at_least(Vec3::ZERO) }
    }

    /// This box moved to a world position, and widened by more than the rounding to `f32` can lose.
    #[inline]
    pub fn placed_at(&self, position: Point) -> Self {
        let (lower, upper) = ((position + self.lower.to_f64()).to_f32(), (position + self.upper.to_f64()).to_f32());
        Aabb { lower: lower - lower.abs() * f32::EPSILON, upper: upper + upper.abs() * f32::EPSILON }
    }

    /// Boxes that only touch overlap too.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        not_above(self.lower, other.upper) & not_above(other.lower, self.upper)
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        not_above(self.lower, other.lower) & not_above(other.upper, self.upper)
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.lower + self.upper) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec3 {
        self.upper - self.lower
    }
}

#[inline]
fn not_above(a: Vec3, b: Vec3) -> bool {
    (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z)
}
