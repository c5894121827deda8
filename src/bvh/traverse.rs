//! Walks a tree with a box or a ray. Everything here is inlined into a kernel.

use super::node::{LEAF, MAX_HEIGHT, Node, ROOT, lanes_of};
use crate::math::{Aabb, Point, Region, Vec3, Vector};
use crate::simd::{LANES, Lanes, Pack, Part, prefetch};

/// Each node on the way down leaves at most seven siblings waiting.
pub(crate) const STACK: usize = (LANES - 1) * MAX_HEIGHT + 1;

/// One box in every lane.
#[derive(Clone, Copy)]
pub(crate) struct WideBox<F> {
    pub lower: Vector<F>,
    pub upper: Vector<F>,
}

impl<F: Lanes> WideBox<F> {
    #[inline(always)]
    pub fn new(bounds: &Aabb) -> Self {
        WideBox { lower: Vector::broadcast(bounds.lower), upper: Vector::broadcast(bounds.upper) }
    }

    /// The boxes of a node's children.
    #[inline(always)]
    pub fn load(node: &Node, part: Part<F>) -> Self {
        let [a, b, c, d, e, f] = &node.planes;
        WideBox {
            lower: Vector::new(part.get(a), part.get(b), part.get(c)),
            upper: Vector::new(part.get(d), part.get(e), part.get(f)),
        }
    }

    /// The lanes of a node that this box overlaps.
    #[inline(always)]
    pub fn hits(&self, node: &Node) -> u8 {
        let mut hits = 0;
        for part in Part::<F>::all() {
            let WideBox { lower, upper } = Self::load(node, part);
            let x = lower.x.less_or_equal(self.upper.x) & self.lower.x.less_or_equal(upper.x);
            let y = lower.y.less_or_equal(self.upper.y) & self.lower.y.less_or_equal(upper.y);
            let z = lower.z.less_or_equal(self.upper.z) & self.lower.z.less_or_equal(upper.z);
            hits |= F::bits(x & y & z) << part.first;
        }
        hits as u8 & node.used
    }
}

/// Calls `visit` with each node that has leaves overlapping the box, and those lanes, until it returns false.
/// Skips the nodes that `is_wanted` refuses, with all below them. Returns whether it got to the end.
#[inline(always)]
pub(crate) fn overlaps<F: Lanes>(
    nodes: &[Node],
    bounds: &Aabb,
    is_wanted: impl Fn(&Node) -> bool,
    mut visit: impl FnMut(&Node, u8) -> bool,
) -> bool {
    let bounds = WideBox::<F>::new(bounds);
    let (mut stack, mut len) = ([ROOT; STACK], 1);
    while len > 0 {
        len -= 1;
        let node = &nodes[stack[len] as usize];
        if !is_wanted(node) {
            continue;
        }
        let hits = bounds.hits(node);
        for lane in lanes_of(hits & !node.leaves) {
            stack[len] = node.links[lane];
            len += 1;
        }
        if hits & node.leaves != 0 && !visit(node, hits & node.leaves) {
            return false;
        }
    }
    true
}

/// Calls `visit` with the link of each leaf that may overlap a region. Returns the node that has the last of them.
#[inline(always)]
pub(crate) fn in_region<F: Lanes>(nodes: &[Node], region: &Region, mut visit: impl FnMut(u32)) -> u32 {
    let bounds = WideBox::<F>::new(&region.bounds);
    let (mut stack, mut len, mut last) = ([ROOT; STACK], 1, ROOT);
    while len > 0 {
        len -= 1;
        let (index, mut in_slabs) = (stack[len], 0);
        let (node, mut hits) = (&nodes[index as usize], bounds.hits(&nodes[index as usize]));
        // On the way down to where the region is, the slabs would only hold up the next load.
        if hits & (hits.wrapping_sub(1) | node.leaves) != 0 {
            for part in Part::<F>::all() {
                let WideBox { lower, upper } = WideBox::load(node, part);
                in_slabs |= F::bits(region.slabs_meet(lower, upper)) << part.first;
            }
            hits &= in_slabs as u8;
        }
        for lane in lanes_of(hits & !node.leaves) {
            prefetch(nodes.as_ptr().wrapping_add(node.links[lane] as usize));
            stack[len] = node.links[lane];
            len += 1;
        }
        for lane in lanes_of(hits & node.leaves) {
            visit(node.links[lane]);
            last = index;
        }
    }
    last
}

/// A ray or a moving box, prepared for the slab test so that rounding can only add hits.
pub(crate) struct Ray<F> {
    /// By axis, the index in `Node::planes` of the side on which the ray enters, and of the other.
    near_plane: [usize; 3],
    far_plane: [usize; 3],
    /// The moving box's leading and trailing sides.
    front: Vector<F>,
    back: Vector<F>,
    near_scale: Vector<F>,
    far_scale: Vector<F>,
}

impl<F: Lanes> Ray<F> {
    #[inline(always)]
    pub fn new(origin: Point, direction: Vec3, half_extent: Vec3) -> Self {
        // Entries are brought forward by more than the slab test can lose (Ize 2013, "Robust BVH ray traversal"),
        // with room for the caller's own rounding.
        const EARLY: f32 = 1.0 - 32.0 * f32::EPSILON;
        let Aabb { lower, upper } = Aabb::around(Vec3::ZERO, half_extent).placed_at(origin);
        let scale = Vec3::new(1.0 / direction.x, 1.0 / direction.y, 1.0 / direction.z);
        let (mut near_plane, mut far_plane) = ([0; 3], [0; 3]);
        for axis in 0..3 {
            let backward = usize::from(scale[axis].is_sign_negative());
            (near_plane[axis], far_plane[axis]) = (axis + 3 * backward, axis + 3 - 3 * backward);
        }
        let sides = [upper.x, upper.y, upper.z, lower.x, lower.y, lower.z];
        Ray {
            near_plane,
            far_plane,
            front: Vector::broadcast(near_plane.map(|plane| sides[plane]).into()),
            back: Vector::broadcast(far_plane.map(|plane| sides[plane]).into()),
            near_scale: Vector::broadcast(scale * EARLY),
            far_scale: Vector::broadcast(scale),
        }
    }

    /// The lanes of a node that the ray meets within `length`, and where it enters each.
    #[inline(always)]
    fn hits(&self, node: &Node, length: f32, entries: &mut Pack) -> u8 {
        let mut hits = 0;
        for part in Part::<F>::all() {
            let (mut enter, mut leave) = (F::zero(), F::splat(length));
            for axis in 0..3 {
                // A ray that runs in a plane gives NaN, which `at_least` and `at_most` pass over.
                let near = part.get(&node.planes[self.near_plane[axis]]);
                let far = part.get(&node.planes[self.far_plane[axis]]);
                enter = ((near - self.front[axis]) * self.near_scale[axis]).at_least(enter);
                leave = ((far - self.back[axis]) * self.far_scale[axis]).at_most(leave);
            }
            part.set(entries, enter);
            hits |= F::bits(enter.less_or_equal(leave)) << part.first;
        }
        hits as u8 & node.used
    }
}

/// Calls `visit` with each leaf of these trees that the ray meets, without `LEAF`, nearest child first. `visit` takes
/// and returns the ray's length, and a negative one stops the walk.
#[inline(always)]
pub(crate) fn cast<F: Lanes>(
    trees: &[&[Node]],
    ray: &Ray<F>,
    mut length: f32,
    is_wanted: impl Fn(&Node) -> bool,
    mut visit: impl FnMut(u32, f32) -> f32,
) {
    // The distance is in the high half. It is never negative, so its bits sort as it does.
    let (mut stack, mut len) = ([0_u64; STACK], 0);
    let mut entries = Pack::ZERO;
    'trees: for nodes in trees {
        let mut link = ROOT;
        loop {
            if link & LEAF != 0 {
                length = visit(link & !LEAF, length);
            } else if is_wanted(&nodes[link as usize]) {
                let node = &nodes[link as usize];
                let mut lanes = lanes_of(ray.hits(node, length, &mut entries));
                if let Some(first) = lanes.next() {
                    let Some(second) = lanes.next() else {
                        link = node.links[first];
                        continue;
                    };
                    let key = |lane: usize| u64::from(entries.0[lane].to_bits()) << 32 | u64::from(node.links[lane]);
                    let (first, second, base) = (key(first), key(second), len);
                    let mut nearest = first.min(second);
                    stack[len] = first.max(second);
                    len += 1;
                    for lane in lanes {
                        let key = key(lane);
                        let mut other = nearest.max(key);
                        nearest = nearest.min(key);
                        for waiting in &mut stack[base..len] {
                            (*waiting, other) = (other.max(*waiting), other.min(*waiting));
                        }
                        stack[len] = other;
                        len += 1;
                    }
                    link = nearest as u32;
                    continue;
                }
            }
            loop {
                if len == 0 {
                    continue 'trees;
                }
                len -= 1;
                if f32::from_bits((stack[len] >> 32) as u32) <= length {
                    link = stack[len] as u32;
                    break;
                }
            }
        }
    }
}
