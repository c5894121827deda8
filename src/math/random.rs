//! Seeded inputs for unit tests.

use super::{Quat, Vec3};

/// A 64-bit linear congruential generator, with Knuth's MMIX constants.
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as u32
    }

    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.bits()) * count as u64) >> 24) as usize
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.bits() as f32 / (1 << 24) as f32)
    }

    pub fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::new(self.range(low, high), self.range(low, high), self.range(low, high))
    }

    pub fn direction(&mut self) -> Vec3 {
        self.rotation().rotate(Vec3::X).normalized()
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_parts(self.vector(-1.0, 1.0), self.range(-1.0, 1.0)).normalized()
    }
}
