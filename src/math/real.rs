//! The arithmetic that gives the same bits on every platform and at every SIMD width.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// A float, or several side by side. It offers only operations that IEEE 754 rounds exactly.
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    fn less(self, other: Self) -> Self::Mask;
    fn less_or_equal(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    /// The smaller of the two; `bound` if they are equal or either is NaN.
    #[inline(always)]
    fn at_most(self, bound: Self) -> Self {
        Self::select(self.less(bound), self, bound)
    }

    /// The larger of the two; `bound` if they are equal or either is NaN.
    #[inline(always)]
    fn at_least(self, bound: Self) -> Self {
        Self::select(bound.less(self), self, bound)
    }

    /// The same as at most 0. For aarch64, LLVM turns that into an instruction which keeps the sign of −0.
    #[inline(always)]
    fn negative_part(self) -> Self {
        Self::zero() - (-self).at_least(Self::zero())
    }

    #[inline(always)]
    fn within(self, lower: Self, upper: Self) -> Self {
        self.at_least(lower).at_most(upper)
    }

    /// The reciprocal of a positive number, and 0 for any other.
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        Self::select(Self::splat(1e-36).less(self), Self::one() / self, Self::zero())
    }
}

macro_rules! scalar {
    ($float:ty) => {
        impl Real for $float {
            type Mask = bool;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                value.into()
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                <$float>::sqrt(self)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                <$float>::abs(self)
            }
            #[inline(always)]
            fn less(self, other: Self) -> bool {
                self < other
            }
            #[inline(always)]
            fn less_or_equal(self, other: Self) -> bool {
                self <= other
            }
            #[inline(always)]
            fn select(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }
        }
    };
}

scalar!(f32);
scalar!(f64);
