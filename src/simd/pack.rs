//! How lanes are stored, and how a kernel reads and writes its part of them.

use super::Lanes;
use crate::math::{Mat3, Quaternion, Sym3, Vector};
use std::marker::PhantomData;
use std::ops::Index;

/// The lanes in a batch, on every machine.
pub(crate) const LANES: usize = 8;

/// Eight floats: one field of eight items, or eight fields of one item.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Pack(pub [f32; LANES]);

impl Pack {
    pub const ZERO: Self = Pack([0.0; LANES]);
}

/// The lanes of a pack that a kernel works on at once.
#[derive(Clone, Copy)]
pub(crate) struct Part<F> {
    /// The first of `F::WIDTH` lanes.
    pub first: usize,
    lanes: PhantomData<F>,
}

impl Part<f32> {
    /// A single lane, for code that is not a kernel.
    #[inline(always)]
    pub fn lane(lane: usize) -> Self {
        Part { first: lane, lanes: PhantomData }
    }
}

impl<F: Lanes> Part<F> {
    /// For a kernel that keeps no more in a pack than its own lanes.
    pub const FIRST: Self = Part { first: 0, lanes: PhantomData };

    /// The parts that together cover a pack.
    #[inline(always)]
    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANES / F::WIDTH).map(|part| Part { first: part * F::WIDTH, lanes: PhantomData })
    }

    #[inline(always)]
    pub fn get<P: Packed>(self, packed: &P) -> P::Value<F> {
        packed.get(self)
    }

    #[inline(always)]
    pub fn set<P: Packed>(self, packed: &mut P, value: P::Value<F>) {
        packed.set(self, value);
    }

    /// Reads the row that each lane's index names, as eight columns.
    #[inline(always)]
    pub fn gather(self, rows: &(impl Index<usize, Output = Pack> + ?Sized), indices: &[u32; LANES]) -> [F; LANES] {
        F::gather(
            #[inline(always)]
            |lane| &rows[indices[self.first + lane] as usize],
        )
    }

    /// Reads one row a lane, as eight columns.
    #[inline(always)]
    pub fn read_rows(self, rows: &[Pack; LANES]) -> [F; LANES] {
        self.gather(rows, &IN_ORDER)
    }

    #[inline(always)]
    pub fn write_rows(self, rows: &mut [Pack; LANES], columns: [F; LANES]) {
        F::scatter(
            columns,
            #[inline(always)]
            |lane, row| rows[self.first + lane] = row,
        );
    }
}

const IN_ORDER: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Something made of packs, which loads as the same thing made of lanes.
pub(crate) trait Packed {
    type Value<F>;
    fn get<F: Lanes>(&self, part: Part<F>) -> Self::Value<F>;
    fn set<F: Lanes>(&mut self, part: Part<F>, value: Self::Value<F>);
}

impl Packed for Pack {
    type Value<F> = F;

    #[inline(always)]
    fn get<F: Lanes>(&self, part: Part<F>) -> F {
        F::load(self, part.first)
    }

    #[inline(always)]
    fn set<F: Lanes>(&mut self, part: Part<F>, value: F) {
        value.store(self, part.first);
    }
}

impl<P: Packed> Packed for [P; 2] {
    type Value<F> = [P::Value<F>; 2];

    #[inline(always)]
    fn get<F: Lanes>(&self, part: Part<F>) -> Self::Value<F> {
        [self[0].get(part), self[1].get(part)]
    }

    #[inline(always)]
    fn set<F: Lanes>(&mut self, part: Part<F>, [first, second]: Self::Value<F>) {
        self[0].set(part, first);
        self[1].set(part, second);
    }
}

/// Implements `Packed` for a struct that is generic over its number type.
macro_rules! packed {
    ($type:ident { $($field:ident),* }) => {
        impl $crate::simd::Packed for $type<$crate::simd::Pack> {
            type Value<F> = $type<F>;

            #[inline(always)]
            fn get<F: $crate::simd::Lanes>(&self, part: $crate::simd::Part<F>) -> $type<F> {
                $type { $($field: part.get(&self.$field)),* }
            }

            #[inline(always)]
            fn set<F: $crate::simd::Lanes>(&mut self, part: $crate::simd::Part<F>, value: $type<F>) {
                $(part.set(&mut self.$field, value.$field);)*
            }
        }
    };
}
pub(crate) use packed;

packed!(Vector { x, y, z });
packed!(Quaternion { x, y, z, w });
packed!(Mat3 { x, y, z });
packed!(Sym3 { xx, yy, zz, xy, xz, yz });
