//! Tapered capsules.

use super::Face;
use crate::math::{Point, Real};

/// The convex hull of two balls, at `-half_length` and `half_length` on y. Neither holds the other.
///
/// Its core is what is left when the lesser radius is taken from both. The upper end is vertex 0, and the lower 1.
#[derive(Clone, Copy)]
pub(crate) struct Tapered {
    /// The lower ball's, and then the upper one's.
    pub radii: [f32; 2],
    pub half_length: f32,
}

impl Tapered {
    #[inline]
    pub fn rounding(&self) -> f32 {
        self.radii[0].at_most(self.radii[1])
    }

    /// The radius of the core's one ball.
    #[inline]
    pub fn bulge(&self) -> f32 {
        (self.radii[0] - self.radii[1]).abs()
    }

    /// The outward and upward parts of the straight side's normal.
    pub fn side_normal(&self) -> (f64, f64) {
        let upward = (f64::from(self.radii[0]) - f64::from(self.radii[1])) / (2.0 * f64::from(self.half_length));
        ((1.0 - upward * upward).at_least(0.0).sqrt(), upward)
    }

    /// The radius and the height of the circle where the side meets each ball, lower first.
    pub fn seams(&self) -> [(f64, f64); 2] {
        let ((outward, upward), half) = (self.side_normal(), f64::from(self.half_length));
        [(self.radii[0], -half), (self.radii[1], half)]
            .map(|(radius, centre)| (f64::from(radius) * outward, centre + f64::from(radius) * upward))
    }

    /// That of the ball inside that has this point, with this outward normal.
    pub(super) fn radius_under(&self, point: Point, normal: Point) -> f64 {
        let [lower, upper] = self.radii.map(f64::from);
        let [low, high] = [(lower, 1), (upper, 0)].map(|(radius, end)| self.vertex(end).y + radius * normal.y);
        lower + (upper - lower) * ((point.y - low) * (high - low).inverse_or_zero()).within(0.0, 1.0)
    }

    pub(super) fn vertex(&self, index: u32) -> Point {
        Point::new(0.0, if index % 2 == 1 { -self.half_length } else { self.half_length }.into(), 0.0)
    }

    /// Each end's furthest point along a unit direction.
    fn ends(&self, direction: Point) -> [(Point, u32); 2] {
        let bulge = |index: u32| f64::from(self.radii[1 - index as usize]) - f64::from(self.rounding());
        [0, 1].map(|index| (self.vertex(index) + direction * bulge(index), index))
    }

    #[inline(never)]
    pub(super) fn support(&self, direction: Point) -> (Point, u32) {
        let [upper, lower] = self.ends(direction.normalized());
        if (lower.0 - upper.0).dot(direction) > 0.0 { lower } else { upper }
    }

    pub(super) fn face(&self, direction: Point, face: &mut Face) {
        face.corners.extend(self.ends(direction));
    }
}
