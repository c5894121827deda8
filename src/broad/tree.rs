//! A tree that can be edited. Every edit leaves it correct for queries; `upkeep` makes it fast again.
//!
//! It grows as an R-tree does (Guttman 1984), by splitting full nodes upwards, so no order of insertion makes it deep.

use super::proxy::Proxy;
use super::upkeep::{Schedule, Scratch};
use crate::bvh::{LEAF, MAX_HEIGHT, Node, ROOT, WideBox, half_area, lanes_of};
use crate::math::Aabb;
use crate::persist::Tracked;
use crate::simd::{Kernel, LANES, Lanes, Pack, Part, Simd};

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// A leaf's link is `LEAF | id`. Only the root may be empty, and free nodes are.
    pub nodes: Tracked<Node>,
    pub free: Vec<u32>,
    pub schedule: Schedule,
}

impl Default for Tree {
    fn default() -> Self {
        Tree { nodes: vec![Node::EMPTY].into(), free: Vec::new(), schedule: Schedule::default() }
    }
}

#[inline(always)]
pub(super) fn slot(node: u32, lane: usize) -> u32 {
    node * LANES as u32 + lane as u32
}

#[inline(always)]
pub(super) fn node_and_lane(slot: u32) -> (u32, usize) {
    (slot / LANES as u32, slot as usize % LANES)
}

impl Tree {
    pub fn len(&self) -> usize {
        self.node(ROOT).count as usize
    }

    #[inline(always)]
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline(always)]
    pub fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    pub fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::EMPTY);
            self.nodes.len() as u32 - 1
        })
    }

    pub fn insert(&mut self, proxies: &mut Tracked<Proxy>, id: u32) {
        let proxy = proxies[id as usize];
        let index = Simd::widest().run(Descend { nodes: &mut self.nodes, proxy: &proxy });
        self.attach(proxies, index, &proxy.bounds, LEAF | id);
        self.schedule.count_insertion();
        if self.node(ROOT).height as usize > MAX_HEIGHT {
            self.rebuild_all(proxies, &mut Scratch::default());
        }
    }

    pub fn remove(&mut self, mut slot: u32) {
        let mut is_gone = true;
        loop {
            let (index, lane) = node_and_lane(slot);
            let node = &mut self.nodes[index as usize];
            node.count -= 1;
            if is_gone {
                node.vacate(lane);
            } else {
                mark(node, lane);
            }
            (slot, is_gone) = (node.parent, node.used == 0);
            if is_gone {
                *node = Node::EMPTY;
            }
            if index == ROOT {
                return self.schedule.count_change();
            }
            if is_gone {
                self.free.push(index);
            }
        }
    }

    /// Gives a leaf a new box, and marks those above it. Unless it `WIDENS` them, the tree must be tightened before a query.
    #[inline]
    pub fn update<const WIDENS: bool>(&mut self, slot: u32, bounds: &Aabb) {
        self.schedule.count_change();
        let (mut index, mut lane) = node_and_lane(slot);
        let mut node = self.node_mut(index);
        node.set_lane_bounds(lane, bounds);
        node.stale |= 1 << lane;
        while index != ROOT {
            (index, lane) = node_and_lane(node.parent);
            node = self.node_mut(index);
            if (node.loose >> lane & 1 == 1) & (!WIDENS || node.lane_bounds(lane).contains(bounds)) {
                break;
            }
            if WIDENS {
                node.set_lane_bounds(lane, &node.lane_bounds(lane).union(bounds));
            }
            mark(node, lane);
        }
    }

    /// Adds a child to a node. The boxes and totals above the node, and its own totals, must include it already.
    fn attach(&mut self, proxies: &mut Tracked<Proxy>, index: u32, bounds: &Aabb, link: u32) {
        let node = self.node_mut(index);
        let lane = node.used.trailing_ones() as usize;
        if lane == LANES {
            return self.split(proxies, index, bounds, link);
        }
        node.occupy(lane, bounds, link);
        mark(node, lane);
        match link & LEAF {
            0 => self.node_mut(link).parent = slot(index, lane),
            _ => proxies[(link & !LEAF) as usize].slot = slot(index, lane),
        }
    }

    /// Shares a full node's children and one more between two nodes.
    fn split(&mut self, proxies: &mut Tracked<Proxy>, index: u32, bounds: &Aabb, link: u32) {
        let full = *self.node(index);
        let mut halves = [Node { parent: full.parent, ..Node::EMPTY }; 2];
        let (first_half, first_takes_new) = halve(&full, bounds);
        for (half, lanes) in halves.iter_mut().zip([first_half, !first_half]) {
            for (to, from) in lanes_of(lanes).enumerate() {
                half.occupy(to, &full.lane_bounds(from), full.links[from]);
            }
        }
        let taker = &mut halves[usize::from(!first_takes_new)];
        taker.occupy(taker.used.trailing_ones() as usize, bounds, link);

        let indices = [if index == ROOT { self.allocate() } else { index }, self.allocate()];
        for (half, &index) in halves.iter().zip(&indices) {
            *self.node_mut(index) = Node { loose: half.used, stale: half.used, ..*half };
            self.adopt_children(proxies, index);
        }
        if index == ROOT {
            *self.node_mut(ROOT) = Node { height: full.height + 1, count: full.count, ..Node::EMPTY };
            let root = self.node_mut(ROOT);
            (root.categories, root.masks) = (full.categories, full.masks);
            self.attach(proxies, ROOT, &halves[0].bounds(), indices[0]);
            self.attach(proxies, ROOT, &halves[1].bounds(), indices[1]);
        } else {
            let (parent, lane) = node_and_lane(full.parent);
            self.node_mut(parent).set_lane_bounds(lane, &halves[0].bounds());
            self.attach(proxies, parent, &halves[1].bounds(), indices[1]);
        }
    }

    /// Points a node's children back at it, and works out its totals from theirs.
    pub fn adopt_children(&mut self, proxies: &mut Tracked<Proxy>, index: u32) {
        let &Node { links, leaves, used, .. } = self.node(index);
        let (mut categories, mut masks, mut count, mut height) = (0, 0, leaves.count_ones(), 0);
        for lane in lanes_of(leaves) {
            let proxy = &mut proxies[(links[lane] & !LEAF) as usize];
            proxy.slot = slot(index, lane);
            (categories, masks) = (categories | proxy.category, masks | proxy.mask);
        }
        for lane in lanes_of(used & !leaves) {
            let child = self.node_mut(links[lane]);
            child.parent = slot(index, lane);
            (categories, masks) = (categories | child.categories, masks | child.masks);
            (count, height) = (count + child.count, height.max(child.height));
        }
        let node = self.node_mut(index);
        (node.categories, node.masks, node.count, node.height) = (categories, masks, count, height + 1);
    }
}

/// A marked lane's ancestors are marked too, and a loose lane is always stale.
#[inline(always)]
fn mark(node: &mut Node, lane: usize) {
    node.loose |= 1 << lane;
    node.stale |= 1 << lane;
}

/// Halves a full node across its longest side. Returns the lower lanes, and whether `bounds` is nearer to those.
fn halve(node: &Node, bounds: &Aabb) -> (u8, bool) {
    let size = node.bounds().union(bounds).size();
    let axis = if size.x >= size.y && size.x >= size.z { 0 } else { 1 + usize::from(size.z > size.y) };
    let positions: [f32; LANES] = std::array::from_fn(|lane| node.planes[axis].0[lane] + node.planes[3 + axis].0[lane]);
    let mut ranks = [0; LANES];
    for (other, &other_position) in positions.iter().enumerate() {
        for lane in 0..LANES {
            ranks[lane] +=
                u32::from((other_position < positions[lane]) | (other_position == positions[lane]) & (other < lane));
        }
    }
    let lower = (0..LANES).fold(0, |lower, lane| lower | u8::from(ranks[lane] < LANES as u32 / 2) << lane);
    (lower, (bounds.lower[axis] + bounds.upper[axis]) * (LANES as f32) < positions.iter().sum())
}

/// Finds the node for a new proxy, by the least growth in area, and adds the proxy to the boxes and totals on the way.
struct Descend<'a> {
    nodes: &'a mut Tracked<Node>,
    proxy: &'a Proxy,
}

impl Kernel for Descend<'_> {
    type Output = u32;

    #[inline(always)]
    fn run<F: Lanes>(self) -> u32 {
        let Proxy { bounds, category, mask, .. } = self.proxy;
        let new = WideBox::<F>::new(bounds);
        let mut index = ROOT;
        loop {
            let node = &mut self.nodes[index as usize];
            node.count += 1;
            node.categories |= category;
            node.masks |= mask;
            if node.branches() == 0 {
                return index;
            }
            let mut costs = Pack::ZERO;
            for part in Part::<F>::all() {
                let old = WideBox::load(node, part);
                let grown = half_area(old.upper.at_least(new.upper) - old.lower.at_most(new.lower));
                // Among boxes that need not grow, the smallest wins.
                part.set(&mut costs, grown - half_area(old.upper - old.lower) * F::splat(0.99));
            }
            // Costs are not negative, so their bits sort as they do. The lowest bits make way for the lane.
            let mut best = u32::MAX;
            for lane in 0..LANES {
                let is_branch = u32::from(node.branches()) >> lane & 1 == 1;
                best = best.min(if is_branch { slot(costs.0[lane].to_bits() / LANES as u32, lane) } else { u32::MAX });
            }
            let (_, lane) = node_and_lane(best);
            node.set_lane_bounds(lane, &node.lane_bounds(lane).union(bounds));
            mark(node, lane);
            index = node.links[lane];
        }
    }
}
