//! Box and ray queries. They report proxies by their padded boxes, in an order that depends on the trees' shapes.

use super::{BroadPhase, STATIC, Tree};
use crate::bvh::{LEAF, Node, ROOT, Ray, cast, lanes_of, overlaps};
use crate::math::{Aabb, Point, Vec3};
use crate::simd::{Kernel, Lanes, Simd};

impl BroadPhase {
    /// Visits the proxies that overlap `bounds` and have a category in `mask`, until `visit` returns false.
    #[inline]
    pub fn overlaps(&self, bounds: &Aabb, mask: u64, visit: impl FnMut(u32) -> bool) {
        Simd::widest().run(Overlaps { broad: self, trees: &self.trees, bounds, mask, pairs_with: 0, visit });
    }

    /// The same for the static proxies alone.
    #[inline]
    pub fn static_overlaps(&self, bounds: &Aabb, mask: u64, visit: impl FnMut(u32) -> bool) {
        Simd::widest().run(Overlaps { broad: self, trees: &self.trees[STATIC..], bounds, mask, pairs_with: 0, visit });
    }

    /// The same for the others.
    #[inline]
    pub fn moving_overlaps(&self, bounds: &Aabb, mask: u64, visit: impl FnMut(u32) -> bool) {
        Simd::widest().run(Overlaps { broad: self, trees: &self.trees[..STATIC], bounds, mask, pairs_with: 0, visit });
    }

    /// Visits the proxies that one would pair with, if it had this mask. It never looks at those that have none.
    pub fn partners(&self, id: u32, mask: u64, mut visit: impl FnMut(u32)) {
        let (bounds, pairs_with) = (&self.proxies[id as usize].bounds, self.proxies[id as usize].category);
        let visit = |other: u32| {
            if other != id && self.mask(other) & pairs_with != 0 && self.overlap(id, other) {
                visit(other);
            }
            true
        };
        Simd::widest().run(Overlaps { broad: self, trees: &self.trees, bounds, mask, pairs_with, visit });
    }

    /// Visits the proxies with a category in `mask` that a box meets as it moves from `origin` to
    /// `origin + direction * length`. `visit` gets the length so far and returns the new one; a negative one stops.
    #[inline]
    pub fn cast(
        &self,
        origin: Point,
        direction: Vec3,
        half_extent: Vec3,
        length: f32,
        mask: u64,
        visit: impl FnMut(u32, f32) -> f32,
    ) {
        Simd::widest().run(Cast { broad: self, origin, direction, half_extent, length, mask, visit });
    }

    /// Tells whether a proxy has a category in `mask`. Most queries take every proxy, and then it reads none.
    #[inline(always)]
    fn filter(&self, mask: u64) -> impl Fn(u32) -> bool {
        let takes_all =
            self.uncategorized == 0 && self.trees.iter().all(|tree| tree.node(ROOT).categories & !mask == 0);
        move |id| takes_all || self.proxies[id as usize].category & mask != 0
    }
}

struct Overlaps<'a, V> {
    broad: &'a BroadPhase,
    trees: &'a [Tree],
    bounds: &'a Aabb,
    mask: u64,
    /// Unless it is 0, only nodes whose masks share a bit with it are opened.
    pairs_with: u64,
    visit: V,
}

impl<V: FnMut(u32) -> bool> Kernel for Overlaps<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Overlaps { broad, trees, bounds, mask, pairs_with, mut visit } = self;
        let is_taken = broad.filter(mask);
        let is_wanted = |node: &Node| node.categories & mask != 0 && (pairs_with == 0 || node.masks & pairs_with != 0);
        for tree in trees {
            let visit_leaves = |node: &Node, hits| {
                lanes_of(hits).map(|lane| node.links[lane] & !LEAF).all(|id| !is_taken(id) || visit(id))
            };
            if !overlaps::<F>(&tree.nodes, bounds, is_wanted, visit_leaves) {
                return;
            }
        }
    }
}

struct Cast<'a, V> {
    broad: &'a BroadPhase,
    origin: Point,
    direction: Vec3,
    half_extent: Vec3,
    length: f32,
    mask: u64,
    visit: V,
}

impl<V: FnMut(u32, f32) -> f32> Kernel for Cast<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Cast { broad, origin, direction, half_extent, length, mask, mut visit } = self;
        let is_taken = broad.filter(mask);
        let ray = Ray::<F>::new(origin, direction, half_extent);
        let [moving, fixed] = &broad.trees;
        cast(
            &[&moving.nodes, &fixed.nodes],
            &ray,
            length,
            |node| node.categories & mask != 0,
            #[inline(always)]
            |id, length| if is_taken(id) { visit(id, length) } else { length },
        );
    }
}
