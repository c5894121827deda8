//! What the builder sorts: a box with a link and a weight, laid out for four-wide arithmetic.

use crate::math::{Aabb, Real, Vec3};

/// Half the surface area, to which the chance of meeting a random ray is proportional.
#[inline(always)]
pub(crate) fn half_area<T: Real>(size: crate::math::Vector<T>) -> T {
    size.x * (size.y + size.z) + size.y * size.z
}

/// A box whose fourth components mean nothing. They let the compiler use whole vector registers.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub(super) struct Extent {
    pub lower: [f32; 4],
    pub upper: [f32; 4],
}

impl Extent {
    pub const EMPTY: Self = Extent { lower: [f32::INFINITY; 4], upper: [f32::NEG_INFINITY; 4] };

    #[inline(always)]
    pub fn include(&mut self, other: &Self) {
        self.lower = std::array::from_fn(|axis| other.lower[axis].at_most(self.lower[axis]));
        self.upper = std::array::from_fn(|axis| other.upper[axis].at_least(self.upper[axis]));
    }

    #[inline(always)]
    pub fn of(entries: &[Entry]) -> Self {
        let mut extent = Self::EMPTY;
        entries.iter().for_each(|entry| extent.include(&entry.0));
        extent
    }

    #[inline(always)]
    pub fn to_aabb(self) -> Aabb {
        let vector = |[x, y, z, _]: [f32; 4]| Vec3::new(x, y, z);
        Aabb { lower: vector(self.lower), upper: vector(self.upper) }
    }

    #[inline(always)]
    pub fn half_area(&self) -> f32 {
        half_area(self.to_aabb().size())
    }
}

/// An item, or a finished subtree that is placed as a whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry(pub(super) Extent);

/// Added to the integers kept in an entry's spare floats. Small ones would be denormal, which is slow.
const DISGUISE: u32 = 1 << 29;

impl Entry {
    /// `weight` is the number of items that the entry stands for.
    #[inline(always)]
    pub fn new(Aabb { lower, upper }: &Aabb, link: u32, weight: u32) -> Self {
        let hide = |value: u32| f32::from_bits(value.wrapping_add(DISGUISE));
        Entry(Extent {
            lower: [lower.x, lower.y, lower.z, hide(link)],
            upper: [upper.x, upper.y, upper.z, hide(weight)],
        })
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        self.0.to_aabb()
    }

    #[inline(always)]
    pub fn link(&self) -> u32 {
        self.0.lower[3].to_bits().wrapping_sub(DISGUISE)
    }

    #[inline(always)]
    pub(super) fn weight(&self) -> u32 {
        self.0.upper[3].to_bits().wrapping_sub(DISGUISE)
    }

    /// Twice the centre's coordinate.
    #[inline(always)]
    pub(super) fn position(&self, axis: usize) -> f32 {
        self.0.lower[axis % 4] + self.0.upper[axis % 4]
    }
}
