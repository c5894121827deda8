//! Builds a tree from the top down.

use super::entry::Entry;
use super::node::Node;
use super::split::{self, Group};
use crate::simd::LANES;

/// Below this depth runs are halved by count, which bounds the height whatever the boxes are.
const DEEPEST_BY_AREA: usize = 10;

/// Where the builder puts a tree.
pub(crate) trait Store {
    /// The most entries that share a lane.
    const LEAF_SIZE: usize;

    fn allocate(&mut self) -> u32;
    /// The link to entries that have reached their final place, from `start` on.
    fn link(&mut self, entries: &mut [Entry], start: usize) -> u32;
    /// Children are put before their parent.
    fn put(&mut self, index: u32, node: &Node);
}

/// Builds a tree over the entries, reordering them, with its top node at `root`.
pub(crate) fn build<S: Store>(store: &mut S, entries: &mut [Entry], root: u32) {
    build_node(store, entries, &Group::of(entries, 0), root, 0);
}

fn build_node<S: Store>(store: &mut S, entries: &mut [Entry], whole: &Group, index: u32, depth: usize) {
    let mut node = Node::EMPTY;
    let mut lanes = 0..LANES;
    if whole.len <= LANES * S::LEAF_SIZE {
        add_leaves(store, entries, whole, &mut node, &mut lanes);
        return store.put(index, &node);
    }
    let (groups, count) = divide::<S>(entries, whole, depth);
    let mut spare = LANES - count;
    for group in &groups[..count] {
        let extra = group.len.div_ceil(S::LEAF_SIZE) - 1;
        if extra <= spare {
            spare -= extra;
            add_leaves(store, entries, group, &mut node, &mut lanes);
        } else {
            let child = store.allocate();
            build_node(store, entries, group, child, depth + 1);
            node.occupy(lanes.next().expect("a lane for each group"), &group.extent.to_aabb(), child);
        }
    }
    store.put(index, &node);
}

/// Splits the group with the largest area until the node is full.
fn divide<S: Store>(entries: &mut [Entry], whole: &Group, depth: usize) -> ([Group; LANES], usize) {
    // A group that fits into one node, or one level more, stays whole: its parts would leave nodes nearly empty.
    let block = (LANES * S::LEAF_SIZE) as u32;
    let small = if whole.weight > block * LANES as u32 { block * LANES as u32 } else { block };
    let by_area = depth < DEEPEST_BY_AREA;
    let urgency = |group: &Group| match group.weight > small && group.len > 1 {
        true if by_area => group.extent.half_area(),
        true => group.len as f32,
        false => -1.0,
    };
    let (mut groups, mut urgencies) = ([*whole; LANES], [-1.0; LANES]);
    let mut next = 0;
    for count in 1..LANES {
        let group = &groups[next];
        [groups[next], groups[count]] = if !by_area {
            split::by_count(entries, group, 1)
        } else if S::LEAF_SIZE > 1 && group.len <= 4 * block as usize {
            split::by_count(entries, group, block as usize)
        } else {
            split::by_area(entries, group, block)
        };
        (urgencies[next], urgencies[count]) = (urgency(&groups[next]), urgency(&groups[count]));
        let mut most = -1.0;
        for (index, &urgency) in urgencies.iter().enumerate() {
            (next, most) = if urgency > most { (index, urgency) } else { (next, most) };
        }
        if most < 0.0 {
            return (groups, count + 1);
        }
    }
    (groups, LANES)
}

fn add_leaves<S: Store>(
    store: &mut S,
    entries: &mut [Entry],
    group: &Group,
    node: &mut Node,
    lanes: &mut std::ops::Range<usize>,
) {
    if S::LEAF_SIZE == 1 {
        for (position, lane) in (group.start..group.start + group.len).zip(lanes) {
            node.occupy(lane, &entries[position].bounds(), store.link(&mut entries[position..=position], position));
        }
    } else if group.len > S::LEAF_SIZE {
        for half in &split::by_count(entries, group, S::LEAF_SIZE) {
            add_leaves(store, entries, half, node, lanes);
        }
    } else if group.len > 0 {
        let link = store.link(group.entries(entries), group.start);
        node.occupy(lanes.next().expect("a lane for each leaf"), &group.extent.to_aabb(), link);
    }
}
