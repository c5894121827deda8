//! How far the springs on each body, of contacts or of joints, are past what an iteration bears.

use super::sides::{InverseMass, Rows};
use crate::math::Real;
use crate::memory::refill;
use crate::simd::{LANES, Pack};

/// Scratch memory.
#[derive(Default)]
pub(super) struct Crowding {
    /// By row: how many springs it has, and their effective masses over its own.
    sums: Vec<[f32; 2]>,
    bearable: [f32; 2],
    /// Whether any body is past both.
    pub is_crowded: bool,
}

impl Crowding {
    /// A body bears `count` springs, or any number whose effective masses add up to `masses` times its own.
    pub fn begin(&mut self, rows: usize, count: f32, masses: f32) {
        refill(&mut self.sums, rows, [0.0; 2]);
        (self.bearable, self.is_crowded) = ([count, masses], false);
    }

    /// Adds a batch, whose lanes count as so many springs with these effective masses.
    #[inline]
    pub fn add(&mut self, rows: &Rows, bodies: &[InverseMass<Pack>; 2], counts: [f32; LANES], masses: [f32; LANES]) {
        for (rows, inverse) in rows.iter().zip(bodies) {
            for lane in 0..LANES {
                let sum = &mut self.sums[rows[lane] as usize];
                *sum = [sum[0] + counts[lane], sum[1] + masses[lane] * inverse.linear.y.0[lane]];
                self.is_crowded |= sum[0] > self.bearable[0] && sum[1] > self.bearable[1];
            }
        }
    }

    /// How many times what it bears the worse of a lane's two bodies has.
    #[inline]
    pub fn excess(&self, rows: &Rows, lane: usize) -> f32 {
        let sums = rows.each_ref().map(|rows| self.sums[rows[lane] as usize]);
        let [a, b] = sums.map(|[count, masses]| (count / self.bearable[0]).at_most(masses / self.bearable[1]));
        a.at_least(b)
    }
}
