//! NEON lanes.
//!
//! The intrinsics used here touch registers only, and every aarch64 processor has them, so they are sound.
//! NEON's own min and max treat zeros and NaN differently from x86's, so `Real`'s defaults stay.

use super::{LANES, Lanes, Pack, operators};
use crate::math::Real;
use bytemuck::{cast, cast_mut, cast_ref};
use std::arch::aarch64::*;

#[derive(Clone, Copy)]
pub(crate) struct Neon(float32x4_t);

#[derive(Clone, Copy)]
pub(crate) struct Mask(uint32x4_t);

/// Calls an intrinsic.
macro_rules! call {
    ($call:expr) => {{
        // SAFETY: see the module's comment.
        unsafe { $call }
    }};
}

operators!(Neon: Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32);
operators!(Mask: BitAnd bitand vandq_u32, BitOr bitor vorrq_u32);

impl std::ops::Neg for Neon {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Neon(call!(vnegq_f32(self.0)))
    }
}

impl std::ops::Not for Mask {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Mask(call!(vmvnq_u32(self.0)))
    }
}

impl Real for Neon {
    type Mask = Mask;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Neon(call!(vdupq_n_f32(value)))
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Neon(call!(vsqrtq_f32(self.0)))
    }
    #[inline(always)]
    fn abs(self) -> Self {
        Neon(call!(vabsq_f32(self.0)))
    }
    #[inline(always)]
    fn less(self, other: Self) -> Mask {
        Mask(call!(vcltq_f32(self.0, other.0)))
    }
    #[inline(always)]
    fn less_or_equal(self, other: Self) -> Mask {
        Mask(call!(vcleq_f32(self.0, other.0)))
    }
    #[inline(always)]
    fn select(mask: Mask, yes: Self, no: Self) -> Self {
        Neon(call!(vbslq_f32(mask.0, yes.0, no.0)))
    }
}

#[inline(always)]
fn transpose([a, b, c, d]: [float32x4_t; 4]) -> [float32x4_t; 4] {
    call!({
        let (ac_low, ac_high, bd_low, bd_high) =
            (vzip1q_f32(a, c), vzip2q_f32(a, c), vzip1q_f32(b, d), vzip2q_f32(b, d));
        [
            vzip1q_f32(ac_low, bd_low),
            vzip2q_f32(ac_low, bd_low),
            vzip1q_f32(ac_high, bd_high),
            vzip2q_f32(ac_high, bd_high),
        ]
    })
}

#[inline(always)]
fn halves(pack: &Pack) -> &[float32x4_t; 2] {
    cast_ref(pack)
}

impl Lanes for Neon {
    const WIDTH: usize = 4;
    type Doubles = [f64; 6];

    #[inline(always)]
    fn load(pack: &Pack, first: usize) -> Self {
        Neon(halves(pack)[first / 4])
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, first: usize) {
        cast_mut::<Pack, [float32x4_t; 2]>(pack)[first / 4] = self.0;
    }

    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Pack) -> [Self; LANES] {
        let rows = [halves(row(0)), halves(row(1)), halves(row(2)), halves(row(3))];
        let [a, b, c, d] = transpose([rows[0][0], rows[1][0], rows[2][0], rows[3][0]]);
        let [e, f, g, h] = transpose([rows[0][1], rows[1][1], rows[2][1], rows[3][1]]);
        [Neon(a), Neon(b), Neon(c), Neon(d), Neon(e), Neon(f), Neon(g), Neon(h)]
    }

    #[inline(always)]
    fn scatter([a, b, c, d, e, f, g, h]: [Self; LANES], mut put: impl FnMut(usize, Pack)) {
        let (low, high) = (transpose([a.0, b.0, c.0, d.0]), transpose([e.0, f.0, g.0, h.0]));
        for lane in 0..4 {
            put(lane, cast([low[lane], high[lane]]));
        }
    }

    #[inline(always)]
    fn bits(mask: Mask) -> u32 {
        call!(vaddvq_u32(vandq_u32(mask.0, cast([1_u32, 2, 4, 8]))))
    }
}
