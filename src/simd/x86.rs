//! SSE2 and AVX2 lanes.
//!
//! The intrinsics used here touch registers only, so they are sound wherever the processor has them.
//! Every x86-64 has SSE2. The AVX types are private, and reach a kernel only through `run_avx2`.

use super::{Doubles, Kernel, LANES, Lanes, Pack, operators};
use crate::math::Real;
use bytemuck::{cast, cast_mut, cast_ref};
use std::arch::x86_64::*;

#[derive(Clone, Copy)]
pub(crate) struct Sse2(__m128);

#[derive(Clone, Copy)]
struct Avx2(__m256);

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    // LLVM aligns the stack only for a local that needs it, and would otherwise spill registers across cache lines.
    std::hint::black_box(&mut std::mem::MaybeUninit::<Pack>::uninit());
    kernel.run::<Avx2>()
}

/// Calls an intrinsic.
macro_rules! call {
    ($call:expr) => {{
        // SAFETY: see the module's comment.
        unsafe { $call }
    }};
}

operators!(Sse2: Add add _mm_add_ps, Sub sub _mm_sub_ps, Mul mul _mm_mul_ps, Div div _mm_div_ps);
operators!(Sse2: BitAnd bitand _mm_and_ps, BitOr bitor _mm_or_ps, BitXor bitxor _mm_xor_ps);
operators!(Avx2: Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(Avx2: BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps, BitXor bitxor _mm256_xor_ps);

/// A register serves as its own mask. The processor's min and max are the compare and select of `Real`.
macro_rules! real {
    ($type:ident, $splat:ident, $sqrt:ident, $min:ident, $max:ident, $less:expr, $less_or_equal:expr, $blend:ident) => {
        impl std::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                self ^ Self::splat(-0.0)
            }
        }

        impl std::ops::Not for $type {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(f32::from_bits(u32::MAX))
            }
        }

        impl Real for $type {
            type Mask = Self;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                $type(call!($splat(value)))
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                $type(call!($sqrt(self.0)))
            }
            #[inline(always)]
            fn abs(self) -> Self {
                self & !Self::splat(-0.0)
            }
            #[inline(always)]
            fn less(self, other: Self) -> Self {
                $type(call!($less(self.0, other.0)))
            }
            #[inline(always)]
            fn less_or_equal(self, other: Self) -> Self {
                $type(call!($less_or_equal(self.0, other.0)))
            }
            #[inline(always)]
            fn select(mask: Self, yes: Self, no: Self) -> Self {
                $blend(mask, yes, no)
            }
            #[inline(always)]
            fn at_most(self, bound: Self) -> Self {
                $type(call!($min(self.0, bound.0)))
            }
            #[inline(always)]
            fn at_least(self, bound: Self) -> Self {
                $type(call!($max(self.0, bound.0)))
            }
        }
    };
}

real!(Sse2, _mm_set1_ps, _mm_sqrt_ps, _mm_min_ps, _mm_max_ps, _mm_cmplt_ps, _mm_cmple_ps, blend_four);
real!(
    Avx2,
    _mm256_set1_ps,
    _mm256_sqrt_ps,
    _mm256_min_ps,
    _mm256_max_ps,
    _mm256_cmp_ps::<_CMP_LT_OQ>,
    _mm256_cmp_ps::<_CMP_LE_OQ>,
    blend_eight
);

#[inline(always)]
fn blend_four(mask: Sse2, yes: Sse2, no: Sse2) -> Sse2 {
    (mask & yes) | (!mask & no)
}

#[inline(always)]
fn blend_eight(mask: Avx2, yes: Avx2, no: Avx2) -> Avx2 {
    Avx2(call!(opaque(_mm256_blendv_ps(no.0, yes.0, mask.0))))
}

/// Keeps the compiler from turning a blend and a store into a masked store, which AMD's processors take 20 cycles over.
#[inline]
#[target_feature(enable = "avx2")]
fn opaque(mut register: __m256) -> __m256 {
    // SAFETY: it has no instructions.
    unsafe { std::arch::asm!("/* {} */", inout(ymm_reg) register, options(pure, nomem, nostack, preserves_flags)) };
    register
}

/// Transposes four registers, within each 128-bit half.
macro_rules! transpose {
    ($shuffle:ident, $a:expr, $b:expr, $c:expr, $d:expr) => {{
        let (a, b, c, d) = ($a, $b, $c, $d);
        call!({
            let (ab_low, ab_high) = ($shuffle::<0x44>(a, b), $shuffle::<0xEE>(a, b));
            let (cd_low, cd_high) = ($shuffle::<0x44>(c, d), $shuffle::<0xEE>(c, d));
            [
                $shuffle::<0x88>(ab_low, cd_low),
                $shuffle::<0xDD>(ab_low, cd_low),
                $shuffle::<0x88>(ab_high, cd_high),
                $shuffle::<0xDD>(ab_high, cd_high),
            ]
        })
    }};
}

#[inline(always)]
fn halves(pack: &Pack) -> &[__m128; 2] {
    cast_ref(pack)
}

impl Lanes for Sse2 {
    const WIDTH: usize = 4;
    type Doubles = [f64; 6];

    #[inline(always)]
    fn load(pack: &Pack, first: usize) -> Self {
        Sse2(halves(pack)[first / 4])
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, first: usize) {
        cast_mut::<Pack, [__m128; 2]>(pack)[first / 4] = self.0;
    }

    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Pack) -> [Self; LANES] {
        let rows = [halves(row(0)), halves(row(1)), halves(row(2)), halves(row(3))];
        let [a, b, c, d] = transpose!(_mm_shuffle_ps, rows[0][0], rows[1][0], rows[2][0], rows[3][0]);
        let [e, f, g, h] = transpose!(_mm_shuffle_ps, rows[0][1], rows[1][1], rows[2][1], rows[3][1]);
        [Sse2(a), Sse2(b), Sse2(c), Sse2(d), Sse2(e), Sse2(f), Sse2(g), Sse2(h)]
    }

    #[inline(always)]
    fn scatter([a, b, c, d, e, f, g, h]: [Self; LANES], mut put: impl FnMut(usize, Pack)) {
        let low = transpose!(_mm_shuffle_ps, a.0, b.0, c.0, d.0);
        let high = transpose!(_mm_shuffle_ps, e.0, f.0, g.0, h.0);
        put(0, cast([low[0], high[0]]));
        put(1, cast([low[1], high[1]]));
        put(2, cast([low[2], high[2]]));
        put(3, cast([low[3], high[3]]));
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        call!(_mm_movemask_ps(mask.0)) as u32
    }
}

#[inline(always)]
fn join(low: __m128, high: __m128) -> __m256 {
    call!(_mm256_set_m128(high, low))
}

#[inline(always)]
fn split(register: __m256) -> [__m128; 2] {
    call!([_mm256_castps256_ps128(register), _mm256_extractf128_ps::<1>(register)])
}

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Doubles = AvxDoubles;

    #[inline(always)]
    fn load(pack: &Pack, _first: usize) -> Self {
        Avx2(*cast_ref(pack))
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, _first: usize) {
        *cast_mut(pack) = self.0;
    }

    /// Loading by halves crosses the middle of the register for free.
    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Pack) -> [Self; LANES] {
        let low = [halves(row(0)), halves(row(1)), halves(row(2)), halves(row(3))];
        let high = [halves(row(4)), halves(row(5)), halves(row(6)), halves(row(7))];
        macro_rules! columns {
            ($half:literal) => {
                transpose!(
                    _mm256_shuffle_ps,
                    join(low[0][$half], high[0][$half]),
                    join(low[1][$half], high[1][$half]),
                    join(low[2][$half], high[2][$half]),
                    join(low[3][$half], high[3][$half])
                )
            };
        }
        let ([a, b, c, d], [e, f, g, h]) = (columns!(0), columns!(1));
        [Avx2(a), Avx2(b), Avx2(c), Avx2(d), Avx2(e), Avx2(f), Avx2(g), Avx2(h)]
    }

    #[inline(always)]
    fn scatter([a, b, c, d, e, f, g, h]: [Self; LANES], mut put: impl FnMut(usize, Pack)) {
        let front = transpose!(_mm256_shuffle_ps, a.0, b.0, c.0, d.0);
        let back = transpose!(_mm256_shuffle_ps, e.0, f.0, g.0, h.0);
        macro_rules! put {
            ($($lane:literal)*) => {$(
                put($lane, cast([split(front[$lane % 4])[$lane / 4], split(back[$lane % 4])[$lane / 4]]));
            )*};
        }
        put!(0 1 2 3 4 5 6 7);
    }

    #[inline(always)]
    fn bits(mask: Self) -> u32 {
        call!(_mm256_movemask_ps(mask.0)) as u32
    }
}

#[derive(Clone, Copy)]
struct AvxDoubles(__m256d, __m128d);

impl Doubles for AvxDoubles {
    #[inline(always)]
    fn load(values: &[f64; 6]) -> Self {
        let [front, back] = [&values[..4], &values[4..]];
        AvxDoubles(cast::<[f64; 4], _>(front.try_into().unwrap()), cast::<[f64; 2], _>(back.try_into().unwrap()))
    }
    #[inline(always)]
    fn splat(value: f64) -> Self {
        let wide = call!(_mm256_set1_pd(value));
        AvxDoubles(wide, call!(_mm256_castpd256_pd128(wide)))
    }
    #[inline(always)]
    fn to_array(self) -> [f64; 6] {
        let mut values = [0.0; 6];
        let (front, back) = values.split_first_chunk_mut::<4>().unwrap();
        *front = cast(self.0);
        *back.first_chunk_mut::<2>().unwrap() = cast(self.1);
        values
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        call!(AvxDoubles(_mm256_add_pd(self.0, other.0), _mm_add_pd(self.1, other.1)))
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        call!(AvxDoubles(_mm256_sub_pd(self.0, other.0), _mm_sub_pd(self.1, other.1)))
    }
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        call!(AvxDoubles(_mm256_mul_pd(self.0, other.0), _mm_mul_pd(self.1, other.1)))
    }
    #[inline(always)]
    fn sum(self) -> f64 {
        let halves = call!(_mm_add_pd(_mm256_castpd256_pd128(self.0), _mm256_extractf128_pd::<1>(self.0)));
        let [even, odd]: [f64; 2] = cast(call!(_mm_add_pd(halves, self.1)));
        even + odd
    }
}
