//! Seeded random numbers.

use dolmen::{Quat, Vec3};

/// The neutral scenes' generator, with dolmen's vectors and rotations.
#[derive(Clone, Debug)]
pub struct Random(pub(crate) dolmen_neutral_scenes::Random);

impl Random {
    pub fn new(seed: u64) -> Self {
        Random(dolmen_neutral_scenes::Random::new(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.bits()
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0.range(low, high)
    }

    pub fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        crate::neutral::vector(self.0.vector(low, high))
    }

    pub fn rotation(&mut self) -> Quat {
        let Vec3 { x, y, z } = self.vector(-1.0, 1.0);
        Quat::new(x, y, z, self.range(-1.0, 1.0)).normalized()
    }

    /// A point on the ellipsoid with these radii.
    pub fn on_ellipsoid(&mut self, radii: Vec3) -> Vec3 {
        let direction = self.rotation().rotate(Vec3::X);
        Vec3::from([0, 1, 2].map(|axis| direction[axis] * radii[axis]))
    }
}
