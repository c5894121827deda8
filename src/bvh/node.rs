//! A node: the boxes of up to eight children, stored by axis.

use crate::math::{Aabb, Real, Vec3};
use crate::simd::{LANES, Pack};

/// Where every tree keeps its root.
pub(crate) const ROOT: u32 = 0;
/// Marks a link that names items instead of a node.
pub(crate) const LEAF: u32 = 1 << 31;
/// No path from a root passes more nodes than this, so traversals need only a fixed stack.
pub(crate) const MAX_HEIGHT: usize = 24;

/// Four cache lines. The `u8` sets have a bit for each lane. `StaticTree` needs no field after `leaves`.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// Lower x, y and z, then upper x, y and z. Unused lanes hold `Aabb::EMPTY`.
    pub planes: [Pack; 6],
    pub links: [u32; LANES],
    pub used: u8,
    pub leaves: u8,
    /// Lanes whose box may be larger than its contents.
    pub loose: u8,
    /// Lanes whose contents have changed since they were built.
    pub stale: u8,
    /// `8 * node + lane` of the link to this node.
    pub parent: u32,
    /// At least the union of the categories of all items below, and likewise of their masks.
    pub categories: u64,
    pub masks: u64,
    /// The number of items below.
    pub count: u32,
    /// At least the number of nodes on the longest path down, this one included.
    pub height: u32,
}

impl Node {
    pub const EMPTY: Self = {
        let (lower, upper) = (Pack([f32::INFINITY; LANES]), Pack([f32::NEG_INFINITY; LANES]));
        Node {
            planes: [lower, lower, lower, upper, upper, upper],
            links: [0; LANES],
            used: 0,
            leaves: 0,
            loose: 0,
            stale: 0,
            parent: 0,
            categories: 0,
            masks: 0,
            count: 0,
            height: 1,
        }
    };

    /// The lanes that link to nodes.
    #[inline(always)]
    pub fn branches(&self) -> u8 {
        self.used & !self.leaves
    }

    #[inline(always)]
    pub fn lane_bounds(&self, lane: usize) -> Aabb {
        let plane = |index: usize| self.planes[index].0[lane];
        Aabb { lower: Vec3::new(plane(0), plane(1), plane(2)), upper: Vec3::new(plane(3), plane(4), plane(5)) }
    }

    #[inline(always)]
    pub fn set_lane_bounds(&mut self, lane: usize, Aabb { lower, upper }: &Aabb) {
        for (plane, value) in self.planes.iter_mut().zip([lower.x, lower.y, lower.z, upper.x, upper.y, upper.z]) {
            plane.0[lane] = value;
        }
    }

    /// Fills an unused lane.
    #[inline(always)]
    pub fn occupy(&mut self, lane: usize, bounds: &Aabb, link: u32) {
        self.set_lane_bounds(lane, bounds);
        self.links[lane] = link;
        self.used |= 1 << lane;
        self.leaves |= u8::from(link & LEAF != 0) << lane;
    }

    pub fn vacate(&mut self, lane: usize) {
        self.set_lane_bounds(lane, &Aabb::EMPTY);
        self.links[lane] = 0;
        for set in [&mut self.used, &mut self.leaves, &mut self.loose, &mut self.stale] {
            *set &= !(1 << lane);
        }
    }

    /// Makes a freed node look empty to a scan, without the cost of clearing it.
    pub fn retire(&mut self) {
        (self.used, self.leaves, self.loose, self.stale) = (0, 0, 0, 0);
    }

    /// The union of all lanes.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let lower = |axis: usize| reduce(&self.planes[axis], f32::at_most);
        let upper = |axis: usize| reduce(&self.planes[3 + axis], f32::at_least);
        Aabb { lower: Vec3::new(lower(0), lower(1), lower(2)), upper: Vec3::new(upper(0), upper(1), upper(2)) }
    }
}

#[inline(always)]
fn reduce(Pack(lanes): &Pack, pick: impl Fn(f32, f32) -> f32) -> f32 {
    let half: [f32; 4] = std::array::from_fn(|lane| pick(lanes[lane], lanes[lane + 4]));
    pick(pick(half[0], half[2]), pick(half[1], half[3]))
}

/// The lanes in a set, lowest first.
#[inline(always)]
pub(crate) fn lanes_of(set: u8) -> impl Iterator<Item = usize> {
    let mut rest = u32::from(set);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            (rest != 0).then(|| {
                let lane = rest.trailing_zeros() as usize % LANES;
                rest &= rest - 1;
                lane
            })
        },
    )
}
