//! Kernels written once and run at the width of the machine.
//!
//! Data is stored in packs of eight on every machine. A narrower one runs a pack in parts, and since
//! lanes never interact and use only exactly rounded operations, every width gives the same bits.
//!
//! All that a kernel calls with its lane type must be `#[inline(always)]`, closures included: code
//! that is not inlined is compiled without AVX2 and runs many times slower.

mod doubles;
mod float_mode;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pack;
mod pass;
mod prefetch;
mod scalar;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::math::Real;
pub(crate) use doubles::Doubles;
pub(crate) use float_mode::{FloatMode, in_mode, in_standard_mode};
pub(crate) use pack::{LANES, Pack, Packed, Part, packed};
pub(crate) use pass::{Pass, Visitor};
pub(crate) use prefetch::prefetch;

/// The lanes that every processor of this architecture has, for loops too short to repay a dispatch.
#[cfg(target_arch = "x86_64")]
pub(crate) type Baseline = x86::Sse2;
#[cfg(target_arch = "aarch64")]
pub(crate) type Baseline = neon::Neon;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) type Baseline = f32;

/// `WIDTH` floats side by side.
pub(crate) trait Lanes: Real {
    const WIDTH: usize;
    type Doubles: Doubles;

    /// Lanes `first..first + WIDTH` of a pack.
    fn load(pack: &Pack, first: usize) -> Self;
    fn store(self, pack: &mut Pack, first: usize);
    /// Transposes: lane `i` of result `j` is element `j` of `row(i)`.
    fn gather<'a>(row: impl Fn(usize) -> &'a Pack) -> [Self; LANES];
    /// The inverse of `gather`: calls `put(i, row)` for each lane `i` in order.
    fn scatter(columns: [Self; LANES], put: impl FnMut(usize, Pack));
    /// Bit `i` is lane `i` of the mask.
    fn bits(mask: Self::Mask) -> u32;
}

/// A computation that is generic over its lane type. Mark `run` `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;
    fn run<F: Lanes>(self) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Simd(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    One,
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    Four,
    #[cfg(target_arch = "x86_64")]
    Eight,
}

impl Default for Simd {
    fn default() -> Self {
        Self::widest()
    }
}

impl Simd {
    /// The widest instruction set that this processor has.
    #[inline]
    pub fn widest() -> Self {
        Self::no_wider_than(LANES as u32)
    }

    #[inline]
    pub fn no_wider_than(lanes: u32) -> Self {
        Simd(match lanes {
            #[cfg(target_arch = "x86_64")]
            8.. if is_x86_feature_detected!("avx2") => Width::Eight,
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            4.. => Width::Four,
            _ => Width::One,
        })
    }

    #[inline]
    pub fn pass<B>(self, batches: &mut [B], pass: impl Visitor<B>) {
        self.pass_from(0, batches, pass);
    }

    /// For some of a list of batches, the first of which has the index `first`.
    #[inline]
    pub fn pass_from<B>(self, first: usize, batches: &mut [B], pass: impl Visitor<B>) {
        if !batches.is_empty() {
            self.run(pass::Over(first, batches, pass));
        }
    }

    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Width::One => run_apart::<f32, K>(kernel),
            #[cfg(target_arch = "aarch64")]
            Width::Four => run_apart::<neon::Neon, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Width::Four => run_apart::<x86::Sse2, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `Width::Eight` is made only after AVX2 was detected.
            Width::Eight => unsafe { x86::run_avx2(kernel) },
        }
    }
}

/// Keeps each width in a function of its own, so that callers stay small.
#[inline(never)]
fn run_apart<F: Lanes, K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<F>()
}

/// Implements binary operators for a wrapper of a vector register.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($type:ident: $($trait:ident $method:ident $intrinsic:ident),*) => {$(
        impl std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: see the module's comment.
                $type(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use operators;
