//! An array that is saved and restored at the cost of the items that change.
//!
//! The live array is a plain one. A saved one is a base, which is shared with other saves, and the items that differ
//! from it. When many of those have stopped changing, they move into a new base, which shares its other pages with the
//! old one.

use super::Rollback;
use super::rollback::make_room;
use std::ops::{Deref, Index, IndexMut, Range};
use std::slice::SliceIndex;
use std::sync::Arc;

/// The items in a page of a base, and the bits in a word of a set.
const PAGE: usize = u64::BITS as usize;
/// Copying this many items for nothing is cheaper than the bookkeeping and allocation of a new base. The unit
/// tests make new bases often.
const TOLERATED: usize = if cfg!(test) { 100 } else { 2048 };
/// Idle items must be too many for this many saves in a row, as a host may save twice between steps.
const PATIENCE: u8 = 4;

#[derive(Clone, Debug)]
pub(crate) struct Tracked<T> {
    /// All of them while live; once saved, only those in `changed`.
    items: Vec<T>,
    /// The set of items written since the last save or restore. All past its end count as written, so it is empty, and
    /// costs nothing, in a world that was never saved.
    written: Vec<u64>,
    /// The set of items that may have differed from the base at the last save or restore.
    changed: Vec<u64>,
    base: Arc<[Arc<[T]>]>,
    /// The length of the array that was saved here.
    saved_len: usize,
    wasteful_saves: u8,
}

impl<T> Default for Tracked<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<Vec<T>> for Tracked<T> {
    fn from(items: Vec<T>) -> Self {
        Tracked {
            items,
            written: Vec::new(),
            changed: Vec::new(),
            base: Arc::default(),
            saved_len: 0,
            wasteful_saves: 0,
        }
    }
}

impl<T> Tracked<T> {
    #[inline(always)]
    fn mark(&mut self, index: usize) {
        if let Some(word) = self.written.get_mut(index / PAGE) {
            *word |= 1 << (index % PAGE);
        }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.mark(self.items.len());
        self.items.push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    #[inline]
    pub fn resize(&mut self, len: usize, item: T)
    where
        T: Clone,
    {
        (self.items.len()..len.min(self.written.len() * PAGE)).for_each(|index| self.mark(index));
        self.items.resize(len, item);
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// Lends the storage to something that changes its capacity, and may empty it.
    #[inline]
    pub fn adjust_capacity(&mut self, adjust: impl FnOnce(&mut Vec<T>)) {
        adjust(&mut self.items);
    }

    /// The whole array, for work that writes no items but those listed. The list is not read if it is not needed.
    #[inline]
    pub fn share(&mut self, written: impl IntoIterator<Item = u32>) -> &mut [T] {
        if !self.written.is_empty() {
            written.into_iter().for_each(|index| self.mark(index as usize));
        }
        &mut self.items
    }

    /// Moves `written` into `changed`, for an array of `len` items, and returns how many it had.
    fn gather_writes(&mut self, len: usize) -> usize {
        let words = len.div_ceil(PAGE);
        self.written.resize(words, u64::MAX);
        self.changed.resize(words, 0);
        if let (Some(written), Some(changed)) = (self.written.last_mut(), self.changed.last_mut()) {
            let inside = u64::MAX >> (words * PAGE - len);
            (*written, *changed) = (*written & inside, *changed & inside);
        }
        let written = count(&self.written);
        self.changed
            .iter_mut()
            .zip(&mut self.written)
            .for_each(|(changed, written)| *changed |= std::mem::take(written));
        written
    }
}

impl<T: Clone> Tracked<T> {
    fn renew_base(&mut self) {
        let pages = self.items.chunks(PAGE).zip(&self.changed).enumerate();
        let page = |(page, (items, &changed)): (usize, (&[T], &u64))| match changed {
            0 => self.base[page].clone(),
            _ => Arc::from(items),
        };
        self.base = pages.map(page).collect();
        self.changed.fill(0);
        self.wasteful_saves = 0;
    }
}

impl<T: Clone> Rollback for Tracked<T> {
    fn save_to(&mut self, saved: &mut Self) {
        let len = self.items.len();
        let busy = self.gather_writes(len);
        let mut changed = count(&self.changed);
        self.wasteful_saves = if changed - busy > busy.max(TOLERATED) { self.wasteful_saves + 1 } else { 0 };
        if self.wasteful_saves >= PATIENCE || len > self.base.len() * PAGE + TOLERATED {
            self.renew_base();
            changed = 0;
        }

        (saved.saved_len, saved.base) = (len, self.base.clone());
        self.changed.save_to(&mut saved.changed);
        saved.items.truncate(changed);
        make_room(&mut saved.items, changed, self.items.capacity());
        let mut filled = 0;
        for_each_run(&self.changed, |run| {
            // Old items are overwritten, not dropped, so that any memory that they own is used again.
            let (over_old, beyond) = self.items[run.clone()].split_at(run.len().min(saved.items.len() - filled));
            saved.items[filled..][..over_old.len()].clone_from_slice(over_old);
            saved.items.extend_from_slice(beyond);
            filled += run.len();
        });
    }

    fn restore_from(&mut self, saved: &Self) {
        match saved.items.first().or_else(|| saved.base.first()?.first()) {
            Some(any_item) if saved.saved_len > self.len() => self.resize(saved.saved_len, any_item.clone()),
            _ => self.items.truncate(saved.saved_len),
        }
        self.gather_writes(saved.saved_len);
        if !Arc::ptr_eq(&self.base, &saved.base) {
            for (page, (changed, theirs)) in self.changed.iter_mut().zip(saved.base.iter()).enumerate() {
                if self.base.get(page).is_none_or(|ours| !Arc::ptr_eq(ours, theirs)) {
                    *changed = u64::MAX >> (PAGE - (saved.saved_len - page * PAGE).min(PAGE));
                }
            }
            self.base = saved.base.clone();
        }

        self.changed.iter_mut().zip(&saved.changed).for_each(|(ours, theirs)| *ours &= !theirs);
        for_each_run(&self.changed, |run| {
            let from_base = &saved.base[run.start / PAGE][run.start % PAGE..][..run.len()];
            self.items[run].clone_from_slice(from_base);
        });
        let mut rest = &saved.items[..];
        for_each_run(&saved.changed, |run| {
            let from_saved;
            (from_saved, rest) = rest.split_at(run.len());
            self.items[run].clone_from_slice(from_saved);
        });
        self.changed.copy_from_slice(&saved.changed);
    }
}

fn count(set: &[u64]) -> usize {
    set.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
}

/// Visits the members of a set as ranges, each within one page.
#[inline]
fn for_each_run(set: &[u64], mut visit: impl FnMut(Range<usize>)) {
    for (page, mut word) in set.iter().copied().enumerate() {
        while word != 0 {
            let first = word.trailing_zeros();
            let start = page * PAGE + first as usize;
            visit(start..start + (word >> first).trailing_ones() as usize);
            // The carry clears the lowest run of ones.
            word &= word.wrapping_add(1 << first);
        }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Tracked<T> {
    type Output = I::Output;
    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Tracked<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.mark(index);
        &mut self.items[index]
    }
}
