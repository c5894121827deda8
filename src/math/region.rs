//! A box that is turned, in the form that is quick to test against boxes that are not.

use super::{Aabb, Real, Vec3, Vector};

/// The points of `bounds` whose product with each of three axes is within a half width of a middle. The axes need be
/// neither unit nor square to each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub bounds: Aabb,
    pub axes: [Vec3; 3],
    pub middles: Vec3,
    pub halves: Vec3,
}

impl Region {
    /// Whether a box may overlap it.
    #[inline]
    pub fn meets(&self, bounds: &Aabb) -> bool {
        self.bounds.overlaps(bounds) && self.slabs_meet(bounds.lower, bounds.upper)
    }

    /// The same without the test of `bounds`, for a box in each lane.
    #[inline(always)]
    pub fn slabs_meet<T: Real>(&self, lower: Vector<T>, upper: Vector<T>) -> T::Mask {
        let (centre, half) = ((lower + upper) * T::splat(0.5), (upper - lower) * T::splat(0.5));
        // Rounding grows with the box's coordinates.
        let half = half + (centre.abs() + half) * T::splat(8.0 * f32::EPSILON);
        let mut meets = T::zero().less(T::one());
        for (slab, &axis) in self.axes.iter().enumerate() {
            let axis = Vector::<T>::broadcast(axis);
            let off = (centre.dot(axis) - T::splat(self.middles[slab])).abs();
            meets = meets & off.less_or_equal(half.dot(axis.abs()) + T::splat(self.halves[slab]));
        }
        meets
    }
}
