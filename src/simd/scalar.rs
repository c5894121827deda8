//! One lane at a time, for any processor.

use super::{LANES, Lanes, Pack};

impl Lanes for f32 {
    const WIDTH: usize = 1;
    type Doubles = [f64; 6];

    #[inline(always)]
    fn load(pack: &Pack, first: usize) -> Self {
        pack.0[first]
    }

    #[inline(always)]
    fn store(self, pack: &mut Pack, first: usize) {
        pack.0[first] = self;
    }

    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Pack) -> [Self; LANES] {
        row(0).0
    }

    #[inline(always)]
    fn scatter(columns: [Self; LANES], mut put: impl FnMut(usize, Pack)) {
        put(0, Pack(columns));
    }

    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }
}
