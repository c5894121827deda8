//! Finds the colliders whose boxes overlap each other, a box or a ray.
//!
//! Each collider has a proxy: a box with some padding, so that small movements change nothing. Moving and static
//! proxies have a tree each. No set of pairs is kept, because a pair is new exactly when its boxes overlap and the
//! previous ones did not.

mod drift;
mod moved;
mod padding;
mod pairs;
mod persist;
mod proxy;
mod query;
#[cfg(test)]
mod tests;
mod tree;
mod upkeep;

use crate::bvh::ROOT;
use crate::jobs::{Lists, ThreadPool};
use crate::math::{Aabb, Vec3, both};
use crate::persist::Tracked;
use moved::Moved;
pub(crate) use persist::StoredBoxes;
use proxy::{INSERTED, NOWHERE, Proxy, UNCHANGED};
use tree::Tree;

/// Indices of `BroadPhase::trees`.
const MOVING: usize = 0;
const STATIC: usize = 1;
/// Scratch memory for this many items is not worth giving back: half a megabyte at most.
const ALWAYS_KEPT: usize = 1 << 14;

/// A proxy's next padded box.
pub(crate) struct NewBox {
    id: u32,
    bounds: Aabb,
    drift: Vec3,
}

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    trees: [Tree; 2],
    /// By id.
    proxies: Tracked<Proxy>,
    is_static: Tracked<bool>,
    /// By id, as far as the last that ever had one, and how many are not zero.
    drifts: Tracked<Vec3>,
    drifting: usize,
    /// How many proxies have no category, and so are hidden from every query.
    uncategorized: usize,
    moved: Moved,
    /// The ids whose `Proxy::previous` is set.
    changed: Vec<u32>,
    /// Each with its drift, and whether any of those is not zero.
    previous_bounds: Vec<(Aabb, Vec3)>,
    had_drift: bool,
    groups: Vec<pairs::Group>,
    finds: Lists<[u32; 2]>,
    scratch: upkeep::Scratch,
}

impl BroadPhase {
    /// Adds a proxy. Ids index arrays, so they should be dense.
    pub fn insert(&mut self, id: u32, bounds: &Aabb, category: u64, mask: u64, is_static: bool) {
        self.insert_padded(id, padding::pad(bounds, Vec3::ZERO, is_static), category, mask, is_static);
    }

    fn insert_padded(&mut self, id: u32, bounds: Aabb, category: u64, mask: u64, is_static: bool) {
        let index = id as usize;
        if index >= self.proxies.len() {
            self.proxies.resize(index + 1, Proxy::UNUSED);
            self.is_static.resize(index + 1, false);
            self.moved.grow_to(index + 1);
            self.drifts.resize(index + 1, Vec3::ZERO);
        }
        let proxy = &mut self.proxies[index];
        debug_assert_eq!(proxy.slot, NOWHERE);
        if proxy.previous == UNCHANGED {
            self.changed.push(id);
        }
        *proxy = Proxy { bounds, category, mask, slot: NOWHERE, previous: INSERTED };
        self.is_static[index] = is_static;
        self.uncategorized += usize::from(category == 0);
        self.trees[usize::from(is_static)].insert(&mut self.proxies, id);
    }

    pub fn remove(&mut self, id: u32) {
        let proxy = &mut self.proxies[id as usize];
        self.trees[usize::from(self.is_static[id as usize])].remove(proxy.slot);
        self.uncategorized -= usize::from(proxy.category == 0);
        *proxy = Proxy { previous: proxy.previous, ..Proxy::UNUSED };
        self.set_drift(id, Vec3::ZERO);
    }

    #[inline]
    pub fn has_drift(&self) -> bool {
        self.drifting > 0
    }

    #[inline(always)]
    pub fn drift(&self, id: u32) -> Vec3 {
        if self.has_drift() { self.drifts[id as usize] } else { Vec3::ZERO }
    }

    #[inline]
    fn set_drift(&mut self, id: u32, drift: Vec3) {
        let old = self.drift(id);
        if drift != old {
            self.drifts[id as usize] = drift;
            self.drifting = self.drifting + usize::from(drift != Vec3::ZERO) - usize::from(old != Vec3::ZERO);
        }
    }

    /// Makes the padded box contain `bounds` all along `displacement`, the displacement expected in the coming step.
    #[inline]
    pub fn shift(&mut self, id: u32, bounds: &Aabb, displacement: Vec3) {
        if !self.fits(id, bounds, displacement) {
            self.pad_again(id, bounds, displacement);
        }
    }

    /// Whether `shift` would do nothing.
    #[inline(always)]
    pub fn fits(&self, id: u32, bounds: &Aabb, displacement: Vec3) -> bool {
        self.drift(id) == Vec3::ZERO && padding::fits(&self.proxies[id as usize].bounds, bounds, displacement)
    }

    /// How far `bounds` is inside the padded box, on its nearest side.
    #[inline]
    pub fn margin_around(&self, id: u32, bounds: &Aabb) -> f32 {
        let padded = &self.proxies[id as usize].bounds;
        (bounds.lower - padded.lower).at_most(padded.upper - bounds.upper).smallest()
    }

    #[inline(always)]
    pub fn prefetch(&self, id: u32) {
        crate::simd::prefetch(self.proxies.as_ptr().wrapping_add(id as usize));
    }

    /// `shift`, for a box that is known not to fit.
    pub fn pad_again(&mut self, id: u32, bounds: &Aabb, displacement: Vec3) {
        self.set_box::<true>(&self.new_box(id, bounds, displacement));
    }

    /// What `pad_again` would give a proxy.
    #[inline(always)]
    pub fn new_box(&self, id: u32, bounds: &Aabb, displacement: Vec3) -> NewBox {
        let padded = padding::pad(bounds, displacement, self.is_static[id as usize]);
        NewBox { id, bounds: padded, drift: drift::drift_of(bounds, displacement) }
    }

    /// It is cheaper than `pad_again` for each, as a box above many is fitted only once.
    #[inline]
    pub fn set_boxes<'a>(&mut self, blocks: impl Iterator<Item = &'a [NewBox]>) {
        const HANDFUL: usize = 16;
        for boxes in blocks.flat_map(|block| block.chunks(HANDFUL)) {
            boxes.iter().for_each(|new| self.prefetch(new.id));
            for new in boxes {
                let (node, _) = tree::node_and_lane(self.proxies[new.id as usize].slot);
                crate::simd::prefetch(self.trees[MOVING].nodes.as_ptr().wrapping_add(node as usize));
            }
            boxes.iter().for_each(|new| self.set_box::<false>(new));
        }
        self.trees.iter_mut().for_each(|tree| tree.tighten(ROOT));
    }

    #[inline(always)]
    fn set_box<const WIDENS: bool>(&mut self, &NewBox { id, bounds, drift }: &NewBox) {
        let old_drift = self.drift(id);
        self.set_drift(id, drift);
        let (proxy, is_static) = (&mut self.proxies[id as usize], self.is_static[id as usize]);
        let old = std::mem::replace(&mut proxy.bounds, bounds);
        if (bounds, drift) == (old, old_drift) {
            return;
        }
        if proxy.previous == UNCHANGED {
            proxy.previous = self.previous_bounds.len() as u32;
            self.previous_bounds.push((old, old_drift));
            self.had_drift |= old_drift != Vec3::ZERO;
            self.changed.push(id);
        }
        let tree = &mut self.trees[usize::from(is_static)];
        if proxy.bounds.overlaps(&old) {
            tree.update::<WIDENS>(proxy.slot, &proxy.bounds);
        } else {
            // After a jump the old neighbours say nothing about the new ones.
            tree.remove(proxy.slot);
            tree.insert(&mut self.proxies, id);
        }
    }

    /// Replaces `pairs` by those that overlap now and did not at the last call: sorted, and with the lower id first.
    /// Leaves out pairs of static proxies, and those in which a category misses the other's mask.
    pub fn find_new_pairs(&mut self, pairs: &mut Vec<[u32; 2]>, pool: &ThreadPool) {
        for tree in &mut self.trees {
            tree.make_searchable(&mut self.proxies, &mut self.scratch);
        }
        self.collect_new_pairs(pairs, pool);
        pairs.sort_unstable_by_key(|&[first, second]| u64::from(first) << 32 | u64::from(second));

        self.moved.replace(|ids| std::mem::swap(ids, &mut self.changed));
        for &id in &self.moved.ids {
            self.proxies[id as usize].previous = UNCHANGED;
        }
        self.previous_bounds.clear();
        self.had_drift = false;

        let moving = self.trees[MOVING].len();
        reserve_spare(&mut self.moved.ids, moving);
        reserve_spare(&mut self.changed, moving);
        reserve_spare(&mut self.previous_bounds, moving);
        reserve_spare(&mut self.groups, moving);
    }

    /// A step's upkeep of the trees. It changes no result, so it may come at any time.
    pub fn maintain(&mut self) {
        for tree in &mut self.trees {
            tree.maintain(&mut self.proxies, &mut self.scratch);
        }
        self.scratch.reserve_spare(self.trees[MOVING].len());
    }

    /// Whether the padded box changed between the last two calls of `find_new_pairs`.
    #[inline]
    pub fn has_moved(&self, id: u32) -> bool {
        self.moved.contains(id)
    }

    /// Whether two padded boxes overlap at one time.
    #[inline(always)]
    pub fn overlap(&self, first: u32, second: u32) -> bool {
        let [a, b] = both([first, second], |id| (&self.proxies[id as usize].bounds, self.drift(id)));
        drift::meet(a, b)
    }

    #[inline]
    pub fn padded_bounds(&self, id: u32) -> Aabb {
        self.proxies[id as usize].bounds
    }

    /// The ids that the next call of `find_new_pairs` searches for. Some may have been removed.
    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    #[inline]
    pub fn mask(&self, id: u32) -> u64 {
        self.proxies[id as usize].mask
    }

    /// The pairs that this allows among boxes that already overlap are the caller's to find.
    pub fn set_mask(&mut self, id: u32, mask: u64) {
        let tree = &mut self.trees[usize::from(self.is_static[id as usize])];
        tree.remove(self.proxies[id as usize].slot);
        self.proxies[id as usize].mask = mask;
        tree.insert(&mut self.proxies, id);
    }
}

/// Gives a list capacity for what a step can need, so that later steps do not allocate, and takes back the far larger
/// capacity that loading a level needed.
fn reserve_spare<T>(list: &mut Vec<T>, len: usize) {
    if list.capacity() < len {
        list.reserve(len - list.len());
    } else if list.capacity() > 4 * len + ALWAYS_KEPT {
        list.shrink_to(len);
    }
}
