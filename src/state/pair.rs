//! Pairs of colliders that are near each other.

use super::edges::Neighbours;
use super::{Linked, NONE};
use crate::collide::PairCache;
use crate::math::Vec3;

/// Two colliders whose padded boxes overlap. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Pair {
    /// What is left of it: how much farther the two may move, in metres, before they are collided again.
    pub recycle_distance: f32,
    /// The only direction in which motion uses up the recycle distance, or zero if all motion does.
    pub axis: Vec3,
    pub motions: [u32; 2],
    /// The second is on a dynamic body, unless the first is a sensor.
    pub colliders: [u32; 2],
    pub first_manifold: u32,
    /// Its place among the active pairs, or `NONE`.
    pub active_slot: u32,
    pub cache: PairCache,
    pub links: [Neighbours; 2],
}

impl Pair {
    /// The recycle distance of a pair that is new, or that an edit has touched.
    pub const STALE: f32 = f32::NEG_INFINITY;
    /// The recycle distance of a pair that the next step is to collide again, even if it has not moved.
    pub const EVERY_STEP: f32 = -1e6;
    /// The recycle distance of a pair that has moved by more than it was charged for.
    pub const OVERDRAWN: f32 = -1.0;
    /// The recycle distance of a pair that is kept from colliding, and of one with a sensor.
    pub const MUTED: f32 = f32::INFINITY;

    /// Has the pair collided when a step next looks at it. Unlike making it stale, this wakes nothing.
    pub fn overdraw(&mut self) {
        if self.recycle_distance.is_finite() {
            self.recycle_distance = Self::OVERDRAWN;
        }
    }
}

impl Default for Pair {
    fn default() -> Self {
        Pair {
            recycle_distance: Self::STALE,
            axis: Vec3::ZERO,
            motions: [NONE; 2],
            colliders: [NONE; 2],
            first_manifold: NONE,
            active_slot: NONE,
            cache: PairCache::default(),
            links: Default::default(),
        }
    }
}

impl Linked for Pair {
    #[inline]
    fn links(&self) -> &[Neighbours; 2] {
        &self.links
    }

    #[inline]
    fn links_mut(&mut self) -> &mut [Neighbours; 2] {
        &mut self.links
    }
}
