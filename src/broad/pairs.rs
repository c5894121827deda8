//! Finds the pairs that have begun to overlap.
//!
//! The changed leaves of one node walk a tree together: what they meet is tested against all of them at once, first
//! with today's boxes and then with the previous ones. Groups only read, so they can be shared out in any way.

use super::proxy::{INSERTED, NOWHERE, Proxy, UNCHANGED};
use super::tree::{Tree, node_and_lane};
use super::{BroadPhase, MOVING, STATIC, drift};
use crate::bvh::{LEAF, Node, ROOT, STACK, WideBox, lanes_of};
use crate::jobs::ThreadPool;
use crate::math::{Aabb, Vec3};
use crate::simd::{Kernel, Lanes, Simd};

/// The groups in a block of work.
const GROUP_GRAIN: usize = 16;

/// The leaves of one node whose boxes have changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    node: u32,
    lanes: u8,
    is_static: bool,
}

impl BroadPhase {
    /// Lists the new pairs in no particular order. The trees must be tight.
    pub(super) fn collect_new_pairs(&mut self, pairs: &mut Vec<[u32; 2]>, pool: &ThreadPool) {
        // `Node::loose` is clear in a tight tree, so it can gather the lanes.
        for &id in &self.changed {
            let (proxy, is_static) = (&self.proxies[id as usize], self.is_static[id as usize]);
            let may_pair = |tree: &Tree| accepts(proxy.category, proxy.mask, tree.node(ROOT));
            if proxy.slot != NOWHERE && (may_pair(&self.trees[MOVING]) || !is_static && may_pair(&self.trees[STATIC])) {
                let (node, lane) = node_and_lane(proxy.slot);
                let lanes = &mut self.trees[usize::from(is_static)].node_mut(node).loose;
                if *lanes == 0 {
                    self.groups.push(Group { node, lanes: 0, is_static });
                }
                *lanes |= 1 << lane;
            }
        }
        for group in &mut self.groups {
            group.lanes = std::mem::take(&mut self.trees[usize::from(group.is_static)].node_mut(group.node).loose);
        }
        let mut finds = std::mem::take(&mut self.finds);
        finds.fill(pool, 0..self.groups.len(), pool.grain(self.groups.len(), GROUP_GRAIN), |range, pairs, ()| {
            Simd::widest().run(Search { broad: self, groups: &self.groups[range], pairs });
        });
        finds.move_into(pairs);
        self.finds = finds;
        self.groups.clear();
    }

    #[inline(always)]
    fn previous_bounds<'a>(&'a self, proxy: &'a Proxy) -> &'a Aabb {
        let unlisted = if proxy.previous == INSERTED { &Aabb::EMPTY } else { &proxy.bounds };
        self.previous_bounds.get(proxy.previous as usize).map_or(unlisted, |(bounds, _)| bounds)
    }

    #[inline(always)]
    fn drifts_or_did(&self, id: u32) -> bool {
        let did = || {
            self.previous_bounds.get(self.proxies[id as usize].previous as usize).is_some_and(|it| it.1 != Vec3::ZERO)
        };
        self.drift(id) != Vec3::ZERO || (self.had_drift && did())
    }

    /// For boxes that overlap now, of which one has or had a drift.
    #[inline]
    fn have_come_to_meet(&self, first: u32, second: u32) -> bool {
        let before = |id: u32| {
            let proxy = &self.proxies[id as usize];
            (
                self.previous_bounds(proxy),
                self.previous_bounds.get(proxy.previous as usize).map_or(self.drift(id), |it| it.1),
            )
        };
        self.overlap(first, second) && !drift::meet(before(first), before(second))
    }
}

/// Whether anything below a node may pair with something of these categories and masks.
#[inline(always)]
fn accepts(categories: u64, masks: u64, node: &Node) -> bool {
    (categories & node.masks != 0) & (masks & node.categories != 0)
}

struct Search<'a> {
    broad: &'a BroadPhase,
    groups: &'a [Group],
    pairs: &'a mut Vec<[u32; 2]>,
}

impl Kernel for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        let (mut before, mut stack) = (Node::EMPTY, [ROOT; STACK]);
        for group in self.groups {
            let node = self.broad.trees[usize::from(group.is_static)].node(group.node);
            let (mut bounds, mut categories, mut masks, mut drifters) = (Aabb::EMPTY, 0, 0, 0);
            for lane in lanes_of(group.lanes) {
                let proxy = &self.broad.proxies[(node.links[lane] & !LEAF) as usize];
                drifters |= u8::from(self.broad.drifts_or_did(node.links[lane] & !LEAF)) << lane;
                before.set_lane_bounds(lane, self.broad.previous_bounds(proxy));
                (bounds, categories, masks) =
                    (bounds.union(&proxy.bounds), categories | proxy.category, masks | proxy.mask);
            }
            before.used = group.lanes;
            let walkers =
                Walkers { now: node, before: &before, bounds: WideBox::<F>::new(&bounds), categories, masks, drifters };
            for tree in &self.broad.trees[..if group.is_static { 1 } else { 2 }] {
                self.walk(tree, &walkers, &mut stack);
            }
        }
    }
}

/// A group, ready to walk. `before` has its previous boxes, and uses its lanes only.
struct Walkers<'a, F> {
    now: &'a Node,
    before: &'a Node,
    bounds: WideBox<F>,
    categories: u64,
    masks: u64,
    /// The lanes that have a drift, or had one.
    drifters: u8,
}

impl Search<'_> {
    #[inline(always)]
    fn walk<F: Lanes>(&mut self, tree: &Tree, walkers: &Walkers<F>, stack: &mut [u32; STACK]) {
        let (broad, lanes) = (self.broad, walkers.before.used);
        let mut len = 1;
        stack[0] = ROOT;
        while len > 0 {
            len -= 1;
            let node = tree.node(stack[len]);
            if !accepts(walkers.categories, walkers.masks, node) {
                continue;
            }
            let hits = walkers.bounds.hits(node);
            for lane in lanes_of(hits & !node.leaves) {
                // The group's box may be mostly empty, so ask its members too.
                stack[len] = node.links[lane];
                len += usize::from(WideBox::<F>::new(&node.lane_bounds(lane)).hits(walkers.now) & lanes != 0);
            }
            for lane in lanes_of(hits & node.leaves) {
                let id = node.links[lane] & !LEAF;
                let other = &broad.proxies[id as usize];
                let now = WideBox::<F>::new(&other.bounds).hits(walkers.now) & lanes;
                let before = WideBox::<F>::new(broad.previous_bounds(other)).hits(walkers.before);
                let drifters = if broad.drifts_or_did(id) { u8::MAX } else { walkers.drifters };
                for member in lanes_of(now & (!before | drifters)) {
                    self.report(walkers.now.links[member] & !LEAF, id, drifters >> member & 1 == 1);
                }
            }
        }
    }

    /// When both have changed, each finds the other, and the lower id reports.
    #[inline]
    fn report(&mut self, finder: u32, found: u32, has_drift: bool) {
        let (first, second) = (&self.broad.proxies[finder as usize], &self.broad.proxies[found as usize]);
        let is_reporter = (finder < found) | (second.previous == UNCHANGED);
        let is_wanted = is_reporter & (first.category & second.mask != 0) & (first.mask & second.category != 0);
        if is_wanted && (!has_drift || self.broad.have_come_to_meet(finder, found)) {
            self.pairs.push([finder.min(found), finder.max(found)]);
        }
    }
}
