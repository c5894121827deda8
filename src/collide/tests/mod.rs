//! Contacts and rays against brute force, and against poses whose answers are known.

mod convex;
mod curved;
mod ground;
mod model;
mod parts;
mod rays;
mod resting;
mod surfaces;
mod wide;

use super::*;
use crate::geometry::Geometry;
use crate::math::{Real, random::Random};
use std::collections::BTreeSet;

impl Collision {
    /// For shapes that stand still.
    fn within(&mut self, a: Placed, b: Placed, b_from_a: Vec3, margin: f32, cache: &mut PairCache) -> Separation {
        self.collide(a, b, b_from_a, &Request::within(margin), cache)
    }
}

/// The patches of two shapes that have not met before, with A at the origin.
fn patches(a: (&Geometry, Quat), b: (&Geometry, Quat), b_from_a: Vec3, margin: f32) -> Vec<Patch> {
    let mut collision = Collision::default();
    let (a, b) = (Placed::new(a.0.shape(), a.1), Placed::new(b.0.shape(), b.1));
    collision.within(a, b, b_from_a, margin, &mut PairCache::default());
    collision.patches
}

fn points(patches: &[Patch]) -> impl Iterator<Item = &PatchPoint> {
    patches.iter().flat_map(Patch::points)
}

fn deepest(patches: &[Patch]) -> f32 {
    points(patches).fold(f32::MAX, |least, point| point.gap.at_most(least))
}

fn sorted_ids(patches: &[Patch]) -> Vec<u32> {
    let of_patch = |patch: &Patch| {
        let ids: BTreeSet<u32> = patch.points().iter().map(|point| point.id).collect();
        assert_eq!(ids.len(), patch.count, "ids repeat: {patch:?}");
        ids
    };
    let mut ids: Vec<u32> = patches.iter().flat_map(of_patch).collect();
    ids.sort_unstable();
    ids
}

fn corners(half: Vec3) -> Vec<Vec3> {
    let sign = |index: u32, bit: u32| if index & bit == 0 { 1.0 } else { -1.0 };
    (0..8).map(|index| half.scaled(Vec3::new(sign(index, 1), sign(index, 2), sign(index, 4)))).collect()
}

/// A box in both of its forms.
fn boxes(half: Vec3) -> [Geometry; 2] {
    [Geometry::cuboid(half).unwrap(), Geometry::hull(&corners(half)).unwrap()]
}

/// A mesh of `count` by `count` squares about the origin.
fn grid(count: u32, width: f32, height: impl Fn(f32, f32) -> f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let at = |index: u32| (index as f32 - count as f32 / 2.0) * width;
    let side = count + 1;
    let points = (0..side * side).map(|n| Vec3::new(at(n % side), height(at(n % side), at(n / side)), at(n / side)));
    let firsts = (0..count * count).map(|square| square / count * side + square % count);
    (points.collect(), firsts.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]).collect())
}
