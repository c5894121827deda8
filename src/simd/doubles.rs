//! Six `f64`s side by side: a body's velocity, or a row of a 6x6 block.

use std::array::from_fn;

/// The compiler does not reliably vectorize loops of six, so kernels say what they mean through this.
pub(crate) trait Doubles: Copy {
    fn load(values: &[f64; 6]) -> Self;
    fn splat(value: f64) -> Self;
    fn to_array(self) -> [f64; 6];
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// The even elements in order, plus the odd ones in order.
    fn sum(self) -> f64;

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        self.times(Self::splat(factor))
    }
}

impl Doubles for [f64; 6] {
    #[inline(always)]
    fn load(values: &[f64; 6]) -> Self {
        *values
    }
    #[inline(always)]
    fn splat(value: f64) -> Self {
        [value; 6]
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 6] {
        self
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        from_fn(|i| self[i] + other[i])
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        from_fn(|i| self[i] - other[i])
    }
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        from_fn(|i| self[i] * other[i])
    }
    #[inline(always)]
    fn sum(self) -> f64 {
        (self[0] + self[2] + self[4]) + (self[1] + self[3] + self[5])
    }
}
