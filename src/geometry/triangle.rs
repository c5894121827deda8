//! The triangles that meshes and heightfields hand out.

use super::{Crease, Label};
use crate::math::{Aabb, Point, Region, Vec3};

/// One triangle of a surface, in the shape's frame.
#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    /// Counter-clockwise from the front.
    pub corners: [Point; 3],
    /// At the edge that leaves each corner.
    pub creases: [Crease; 3],
    /// The caller's number for it.
    pub index: u32,
    pub material: u16,
    pub two_sided: bool,
}

impl Triangle {
    /// Rounding moves a vertex by no more than this share of its coordinates.
    pub const ROUNDING: f32 = 4.0 * f32::EPSILON;
    /// Triangles that are this near, in metres, make one surface.
    pub const CRACK: f64 = 1e-4;

    /// The same triangle, with its back for a front.
    #[inline]
    pub fn reversed(&self) -> Self {
        let ([a, b, c], [ab, bc, ca]) = (self.corners, self.creases);
        Triangle { corners: [a, c, b], creases: [ca.reversed(), bc.reversed(), ab.reversed()], ..*self }
    }

    /// Along the normal, and twice as long as the area.
    #[inline]
    pub fn area(&self) -> Point {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    #[inline(always)]
    pub fn edge(&self, index: usize) -> [Point; 2] {
        [self.corners[index], self.corners[(index + 1) % 3]]
    }

    /// How far its edges may miss those of its neighbours, if the two were rounded to `f32` apart.
    #[inline]
    pub fn rounding(&self) -> f64 {
        let [a, b, c] = self.corners;
        f64::from(Self::ROUNDING) * a.abs().at_least(b.abs()).at_least(c.abs()).largest()
    }

    #[inline]
    pub fn label(&self) -> Label {
        Label { triangle: self.index, material: self.material, ..Label::WHOLE }
    }
}

#[inline(always)]
pub(super) fn bounds([a, b, c]: [Vec3; 3]) -> Aabb {
    Aabb { lower: a.at_most(b).at_most(c), upper: a.at_least(b).at_least(c) }
}

/// Whether the scale turns the winding round.
#[inline]
pub(super) fn mirrors(scale: Vec3) -> bool {
    (scale.x < 0.0) ^ (scale.y < 0.0) ^ (scale.z < 0.0)
}

/// A box that holds all that the scale takes into `bounds`, rounding included.
#[inline]
pub(super) fn unscaled(bounds: &Aabb, scale: Vec3) -> Aabb {
    let divided = |corner: Vec3| Vec3::new(corner.x / scale.x, corner.y / scale.y, corner.z / scale.z);
    let (first, second) = (divided(bounds.lower), divided(bounds.upper));
    let (lower, upper, rounding) = (first.at_most(second), first.at_least(second), Triangle::ROUNDING);
    Aabb { lower: lower - lower.abs() * rounding, upper: upper + upper.abs() * rounding }
}

/// The same for a region.
#[inline]
pub(super) fn unscaled_region(region: &Region, scale: Vec3) -> Region {
    Region { bounds: unscaled(&region.bounds, scale), axes: region.axes.map(|axis| axis.scaled(scale)), ..*region }
}
