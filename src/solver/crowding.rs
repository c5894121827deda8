//! Sums the springs on each body, of contacts or of joints, to find those that have more than an iteration bears.

use super::sides::{InverseMass, Rows, scatter_rows};
use crate::jobs::Shared;
use crate::math::{Sym3, Vector};
use crate::simd::{Lanes, Pack, Part};

/// What one body has.
#[derive(Clone, Copy)]
pub(super) struct Crowd<F> {
    /// How many springs act along a direction.
    pub springs: F,
    /// The effective masses of all its springs, over its own.
    pub masses: F,
}

/// Adds springs of this effective mass to both their bodies. `directions` is the outer product of that in which each
/// acts, and `sums` is by row.
#[inline(always)]
pub(super) fn add_springs<F: Lanes>(
    part: Part<F>,
    sums: &mut Shared<Pack>,
    (rows, bodies): (&Rows, &[InverseMass<Pack>; 2]),
    Sym3 { xx, yy, zz, xy, xz, yz }: Sym3<F>,
    mass: F,
) {
    for (rows, inverse) in rows.iter().zip(bodies) {
        let [a, b, c, d, e, f, masses, unused] = part.gather(sums, rows);
        let masses = masses + mass * part.get(&inverse.linear.y);
        scatter_rows(part, sums, rows, [a + xx, b + yy, c + zz, d + xy, e + xz, f + yz, masses, unused]);
    }
}

/// Those of a constraint's two bodies.
#[inline(always)]
pub(super) fn crowds<F: Lanes>(part: Part<F>, sums: &[Pack], rows: &Rows, direction: Vector<F>) -> [Crowd<F>; 2] {
    let mut crowds = [Crowd { springs: F::zero(), masses: F::zero() }; 2];
    for (crowd, rows) in crowds.iter_mut().zip(rows) {
        let [xx, yy, zz, xy, xz, yz, masses, _] = part.gather(sums, rows);
        *crowd = Crowd { springs: Sym3 { xx, yy, zz, xy, xz, yz }.apply(direction).dot(direction), masses };
    }
    crowds
}
