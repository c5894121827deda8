//! An immutable tree over the triangles of a mesh or the children of a compound.

use super::{Entry, LEAF, Node, ROOT, Ray, Store, build, cast, in_region, lanes_of, overlaps};
use crate::math::{Aabb, Region, Vec3};
use crate::simd::{Kernel, Lanes, Simd, prefetch};
use std::ops::Range;

/// A leaf's link holds its first position, above this many bits for its length less one.
const LENGTH_BITS: u32 = 2;

/// Items are known by their position in the order that `build` returns. Up to four neighbours share a box, so
/// queries report some that they do not touch. They report them in the same order on every machine.
#[derive(Clone, Debug, Default)]
pub(crate) struct StaticTree {
    nodes: Vec<Node>,
}

impl Store for StaticTree {
    const LEAF_SIZE: usize = 1 << LENGTH_BITS;

    fn allocate(&mut self) -> u32 {
        self.nodes.push(Node::EMPTY);
        self.nodes.len() as u32 - 1
    }

    fn link(&mut self, entries: &mut [Entry], start: usize) -> u32 {
        // The standard library's selection may leave them in any order.
        entries.sort_unstable_by_key(Entry::link);
        LEAF | (start as u32) << LENGTH_BITS | (entries.len() as u32 - 1)
    }

    fn put(&mut self, index: u32, node: &Node) {
        self.nodes[index as usize] = *node;
    }
}

#[inline(always)]
fn positions(link: u32) -> Range<u32> {
    let start = (link & !LEAF) >> LENGTH_BITS;
    start..start + link % (1 << LENGTH_BITS) + 1
}

impl StaticTree {
    pub const MAX_ITEMS: usize = (LEAF >> LENGTH_BITS) as usize;

    /// Returns the tree, and for each position the index of its box.
    pub fn build(boxes: &[Aabb]) -> (StaticTree, Vec<u32>) {
        assert!(boxes.len() <= Self::MAX_ITEMS);
        let mut entries: Vec<_> = boxes.iter().zip(0..).map(|(bounds, index)| Entry::new(bounds, index, 1)).collect();
        let mut tree = StaticTree { nodes: Vec::with_capacity(1 + boxes.len() / 20) };
        tree.allocate();
        build(&mut tree, &mut entries, ROOT);
        tree.nodes.shrink_to_fit();
        (tree, entries.iter().map(Entry::link).collect())
    }

    pub fn bounds(&self) -> Aabb {
        self.nodes[ROOT as usize].bounds()
    }

    /// The memory that the tree keeps.
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }

    /// Visits every item whose box overlaps `bounds`.
    #[inline]
    pub fn overlaps(&self, bounds: &Aabb, visit: impl FnMut(u32)) {
        Simd::widest().run(Overlaps { tree: self, bounds, visit });
    }

    /// Visits every item whose box overlaps a region. Returns a node near those, for `prefetch`.
    #[inline]
    pub fn in_region(&self, region: &Region, visit: impl FnMut(u32)) -> u32 {
        Simd::widest().run(InRegion { tree: self, region, visit })
    }

    /// Any number will do.
    #[inline]
    pub fn prefetch(&self, node: u32) {
        prefetch(self.nodes.as_ptr().wrapping_add(node as usize));
    }

    /// Visits every item whose box is met by a box that moves from `origin` to `origin + direction * length`, near
    /// ones first. `visit` gets the length so far and returns the new one; a negative one stops the cast.
    #[inline]
    pub fn cast(
        &self,
        origin: Vec3,
        direction: Vec3,
        half_extent: Vec3,
        length: f32,
        visit: impl FnMut(u32, f32) -> f32,
    ) {
        Simd::widest().run(Cast { tree: self, origin, direction, half_extent, length, visit });
    }
}

pub(super) struct Overlaps<'a, V> {
    pub tree: &'a StaticTree,
    pub bounds: &'a Aabb,
    pub visit: V,
}

impl<V: FnMut(u32)> Kernel for Overlaps<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        overlaps::<F>(
            &self.tree.nodes,
            self.bounds,
            |_| true,
            |node, hits| {
                lanes_of(hits).for_each(|lane| positions(node.links[lane]).for_each(&mut self.visit));
                true
            },
        );
    }
}

struct InRegion<'a, V> {
    tree: &'a StaticTree,
    region: &'a Region,
    visit: V,
}

impl<V: FnMut(u32)> Kernel for InRegion<'_, V> {
    type Output = u32;

    #[inline(always)]
    fn run<F: Lanes>(mut self) -> u32 {
        let visit = &mut self.visit;
        in_region::<F>(
            &self.tree.nodes,
            self.region,
            #[inline(always)]
            |link| {
                for position in positions(link) {
                    visit(position);
                }
            },
        )
    }
}

pub(super) struct Cast<'a, V> {
    pub tree: &'a StaticTree,
    pub origin: Vec3,
    pub direction: Vec3,
    pub half_extent: Vec3,
    pub length: f32,
    pub visit: V,
}

impl<V: FnMut(u32, f32) -> f32> Kernel for Cast<'_, V> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let ray = Ray::<F>::new(self.origin.to_f64(), self.direction, self.half_extent);
        let visit_leaf = |link, mut length| {
            for position in positions(link) {
                length = (self.visit)(position, length);
                if length < 0.0 {
                    break;
                }
            }
            length
        };
        cast(&[&self.tree.nodes], &ray, self.length, |_| true, visit_leaf);
    }
}
