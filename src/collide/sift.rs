//! Sets aside, eight at a time, the triangles that a sphere or capsule cannot touch.

use crate::geometry::{Batch, Crease};
use crate::math::{Real, Vec3, Vector};
use crate::simd::{Kernel, Lanes, Pack, Part, Simd};

pub(super) struct Sieve {
    /// Near the core, so that what is measured from it keeps its precision.
    pub origin: Vec3,
    /// Of the core, from `origin`.
    pub ends: [Vec3; 2],
    /// The radius and the margin.
    pub reach: f32,
}

impl Sieve {
    /// Returns a bit for each triangle that may give a contact, and how far the core is at least from all the others.
    #[inline]
    pub fn sift(&self, batch: &Batch) -> (u32, f32) {
        Simd::widest().run(Sift(self, batch))
    }
}

struct Sift<'a>(&'a Sieve, &'a Batch);

impl Kernel for Sift<'_> {
    type Output = (u32, f32);

    #[inline(always)]
    fn run<F: Lanes>(self) -> (u32, f32) {
        let Sift(sieve, batch) = self;
        let (origin, reach) = (Vector::<F>::broadcast(sieve.origin), F::splat(sieve.reach));
        let (first, second) = (Vector::broadcast(sieve.ends[0]), Vector::broadcast(sieve.ends[1]));
        let (mut kept, mut distances) = (0, Pack::ZERO);
        for part in Part::<F>::all() {
            let [a, b, c] = &batch.corners;
            let (a, b, c) = (part.get(a) - origin, part.get(b) - origin, part.get(c) - origin);
            let normal = (b - a).cross(c - a).normalized();
            let (above_first, above_second) = ((first - a).dot(normal), (second - a).dot(normal));
            let off_plane = above_first.at_most(above_second).at_least(-above_first.at_least(above_second));
            let mut beside = F::splat(f32::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let outward = (to - from).cross(normal).normalized();
                beside = (first - from).dot(outward).at_most((second - from).dot(outward)).at_least(beside);
            }
            let size = a.abs().at_least(b.abs()).at_least(c.abs()).largest();
            let rounding = size * F::splat(1e-5) + reach * F::splat(1e-2);
            // No normal that the triangle allows leans further out than its sharpest crease.
            let lean = reach * Crease::widest_sine(part.get(&batch.sharpest));
            let is_kept = off_plane.less(reach + rounding) & beside.less(lean + rounding);
            kept |= F::bits(is_kept) << part.first;
            part.set(&mut distances, F::select(is_kept, F::splat(f32::MAX), off_plane.at_least(beside) - rounding));
        }
        (kept, distances.0.into_iter().fold(f32::MAX, f32::at_most))
    }
}
