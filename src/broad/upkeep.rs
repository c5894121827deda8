//! Keeps a changing tree fast, at a cost that follows the number of changes.
//!
//! Every step tightens the boxes above what changed. Every change also earns some rebuilding, which goes round the
//! stale parts from the top down, one treelet at a time: a node is opened, largest boxes first, to a counted number of
//! leaves and whole subtrees, and built anew over those (as in Benthin et al. 2017, "Improved two-level BVHs using
//! partial re-braiding").

use super::proxy::Proxy;
use super::tree::{Tree, node_and_lane, slot};
use super::{ALWAYS_KEPT, reserve_spare};
use crate::bvh::{Entry, LEAF, MAX_HEIGHT, Node, ROOT, Store, build, half_area, lanes_of};
use crate::persist::{Tracked, rollback_fields};
use crate::simd::LANES;
use std::collections::BinaryHeap;
use std::mem::take;

/// Rebuilding one entry is paid for by this many changes.
const CHANGES_PER_ENTRY: usize = 4;
/// An insertion counts as this many changes, since it may have been given a poor place.
const CHANGES_PER_INSERTION: usize = 6;
/// A step spends this share of what has been earned, which evens out bursts.
const STEPS_TO_SPEND: usize = 8;
/// The entries rebuilt in a step without changes, until nothing is stale.
const IDLE_ENTRIES: usize = 128;
/// Small treelets cannot undo much disorder, so one may borrow from this many later steps, within `TREELET_ON_LOAN`.
const STEPS_TO_REPAY: usize = 8;
const TREELET_ON_LOAN: (usize, usize) = (128, 2048);

#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// Since the last upkeep.
    insertions: usize,
    changes: usize,
    /// Changes that have not been spent on rebuilding.
    savings: usize,
    /// Entries rebuilt before they were earned.
    debt: usize,
    /// The tops of the treelets left in this round. One that has since been freed or reused does no harm.
    due: Vec<u32>,
}

rollback_fields! {
    Schedule { insertions, changes, savings, debt, due }
}

impl Schedule {
    pub fn count_insertion(&mut self) {
        self.insertions += 1;
    }

    pub fn count_change(&mut self) {
        self.changes += 1;
    }

    /// The entries to rebuild in this step.
    fn withdraw(&mut self) -> usize {
        let earned = take(&mut self.changes) + CHANGES_PER_INSERTION * take(&mut self.insertions);
        self.savings += earned;
        let entries = self.savings / (STEPS_TO_SPEND * CHANGES_PER_ENTRY);
        self.savings -= entries * CHANGES_PER_ENTRY;
        if earned == 0 { entries.max(IDLE_ENTRIES) } else { entries }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    entries: Vec<Entry>,
    /// Branches that may be opened: the bits of the area, then the slot.
    closed: Vec<u64>,
}

impl Scratch {
    pub fn reserve_spare(&mut self, proxies: usize) {
        let entries = proxies.min(TREELET_ON_LOAN.1).max(proxies / CHANGES_PER_ENTRY) + LANES;
        reserve_spare(&mut self.entries, entries);
        reserve_spare(&mut self.closed, entries);
    }
}

impl Tree {
    /// Makes the tree tight, and builds it anew if most of it has just been inserted.
    pub fn make_searchable(&mut self, proxies: &mut Tracked<Proxy>, scratch: &mut Scratch) {
        if self.schedule.insertions > self.len() / 2 {
            self.rebuild_all(proxies, scratch);
        } else {
            self.tighten(ROOT);
        }
    }

    /// Does a step's share of rebuilding.
    pub fn maintain(&mut self, proxies: &mut Tracked<Proxy>, scratch: &mut Scratch) {
        self.tighten(ROOT);
        self.rebuild_share(proxies, scratch);
        if self.nodes.capacity() < self.node_capacity() * 2 / 3 {
            // `reserve` would copy the unused nodes too, and so bring them into memory.
            let mut nodes = Vec::with_capacity(self.node_capacity());
            nodes.extend_from_slice(&self.nodes);
            self.nodes.adjust_capacity(|old| *old = nodes);
        }
        reserve_spare(&mut self.free, self.nodes.capacity());
        reserve_spare(&mut self.schedule.due, LANES * MAX_HEIGHT);
    }

    /// Well over the nodes that a tree of this size needs in practice. Those never used take no memory.
    fn node_capacity(&self) -> usize {
        self.len() / 2 + LANES
    }

    pub fn tighten(&mut self, index: u32) {
        let node = self.node_mut(index);
        for lane in lanes_of(take(&mut node.loose) & !node.leaves) {
            let child = self.node(index).links[lane];
            if self.node(child).loose != 0 {
                self.tighten(child);
            }
            let bounds = self.node(child).bounds();
            self.node_mut(index).set_lane_bounds(lane, &bounds);
        }
    }

    fn rebuild_share(&mut self, proxies: &mut Tracked<Proxy>, scratch: &mut Scratch) {
        let earned = self.schedule.withdraw();
        let loan = (STEPS_TO_REPAY * earned).clamp(TREELET_ON_LOAN.0, TREELET_ON_LOAN.1);
        let mut spent = self.schedule.debt;
        while spent < earned && self.node(ROOT).stale != 0 {
            let top = self.schedule.due.pop().unwrap_or(ROOT);
            if self.node(top).stale != 0 {
                self.open(top, loan.max(earned - spent), scratch);
                spent += scratch.entries.len();
                self.rebuild(proxies, top, scratch);
                let node = &self.nodes[top as usize];
                self.schedule.due.extend(lanes_of(node.stale).map(|lane| node.links[lane]));
            }
        }
        self.schedule.debt = spent.saturating_sub(earned);
        if self.node(ROOT).height as usize > MAX_HEIGHT {
            self.rebuild_all(proxies, scratch);
        }
    }

    pub fn rebuild_all(&mut self, proxies: &mut Tracked<Proxy>, scratch: &mut Scratch) {
        scratch.entries.reserve(self.len());
        for node in self.nodes.iter() {
            scratch
                .entries
                .extend(lanes_of(node.leaves).map(|lane| Entry::new(&node.lane_bounds(lane), node.links[lane], 1)));
        }
        let capacity = self.node_capacity();
        // Insertions leave half as many nodes again as a build does, and only a new array gives their pages back.
        let is_large = self.len() > ALWAYS_KEPT;
        if is_large || !(capacity..4 * capacity).contains(&self.nodes.capacity()) {
            // Resizing would copy, and hold both arrays at once.
            self.nodes.adjust_capacity(|nodes| *nodes = Vec::new());
        }
        self.nodes.clear();
        self.nodes.adjust_capacity(|nodes| nodes.reserve(capacity));
        self.nodes.push(Node::EMPTY);
        self.free.clear();
        self.schedule.due.clear();
        self.schedule = Schedule { due: take(&mut self.schedule.due), ..Schedule::default() };
        self.rebuild(proxies, ROOT, scratch);
        if is_large {
            scratch.entries = Vec::new();
        }
    }

    /// Frees stale nodes below `top`, and lists at most `limit` entries that hold all that was below it.
    fn open(&mut self, top: u32, limit: usize, Scratch { entries, closed }: &mut Scratch) {
        let mut largest_first = BinaryHeap::from(take(closed));
        let (mut index, already_free) = (top, self.free.len());
        loop {
            let node = self.node(index);
            for lane in lanes_of(node.used) {
                let (bounds, link) = (node.lane_bounds(lane), node.links[lane]);
                let count = if link & LEAF == 0 { self.node(link).count } else { 1 };
                if link & LEAF == 0 && (node.stale >> lane & 1 == 1 || is_misshapen(self.node(link))) {
                    largest_first
                        .push(u64::from(half_area(bounds.size()).to_bits()) << 32 | u64::from(slot(index, lane)));
                } else {
                    entries.push(Entry::new(&bounds, link, count));
                }
            }
            if entries.len() + largest_first.len() + LANES > limit {
                break;
            }
            let Some(largest) = largest_first.pop() else { break };
            let (parent, lane) = node_and_lane(largest as u32);
            index = self.node(parent).links[lane];
            self.free.push(index);
        }
        *closed = largest_first.into_vec();
        for (parent, lane) in closed.drain(..).map(|key| node_and_lane(key as u32)) {
            let link = self.node(parent).links[lane];
            entries.push(Entry::new(&self.node(parent).lane_bounds(lane), link, self.node(link).count));
        }
        for &index in &self.free[already_free..] {
            self.nodes[index as usize].retire();
        }
    }

    /// Builds a new subtree at `top` over the listed entries.
    fn rebuild(&mut self, proxies: &mut Tracked<Proxy>, top: u32, scratch: &mut Scratch) {
        build(&mut Rebuilt { tree: self, proxies }, &mut scratch.entries, top);
        scratch.entries.clear();
        let mut index = top;
        while index != ROOT {
            let (parent, lane) = node_and_lane(self.node(index).parent);
            if self.node(index).stale == 0 {
                self.node_mut(parent).stale &= !(1 << lane);
            }
            self.adopt_children(proxies, parent);
            index = parent;
        }
    }
}

/// Building around whole subtrees can leave nodes nearly empty, or in long chains.
fn is_misshapen(node: &Node) -> bool {
    node.count <= LANES as u32 / 2 || node.height > 2 + node.count.ilog2() / LANES.ilog2()
}

struct Rebuilt<'a> {
    tree: &'a mut Tree,
    proxies: &'a mut Tracked<Proxy>,
}

impl Store for Rebuilt<'_> {
    const LEAF_SIZE: usize = 1;

    fn allocate(&mut self) -> u32 {
        self.tree.allocate()
    }

    #[inline]
    fn link(&mut self, entries: &mut [Entry], _start: usize) -> u32 {
        entries[0].link()
    }

    fn put(&mut self, index: u32, node: &Node) {
        let is_stale = |lane: usize| u8::from(self.tree.node(node.links[lane]).stale != 0) << lane;
        let stale = lanes_of(node.branches()).map(is_stale).sum();
        let place = self.tree.node_mut(index);
        *place = Node { parent: place.parent, stale, ..*node };
        self.tree.adopt_children(self.proxies, index);
    }
}
