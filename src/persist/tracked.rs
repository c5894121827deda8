//! An array that is saved and restored at the cost of the items that change.
//!
//! The live array is a plain one. A saved one is a base, which is shared with other saves, and the items that differ
//! from it. When many of those have stopped changing, they move into a new base, which shares its other pages with the
//! old one. Until then a stamp on each page says when both sides have the same items there, which need no copying.

use super::Rollback;
use super::rollback::reserve_spare;
use crate::jobs::Shared;
use crate::simd::prefetch;
use std::ops::{Deref, Index, IndexMut, Range};
use std::slice::SliceIndex;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The items in a page of a base, and the bits in a word of a set.
const PAGE: usize = u64::BITS as usize;
/// Copying this many items for nothing is cheaper than the bookkeeping and allocation of a new base. The unit
/// tests make new bases often.
const TOLERATED: usize = if cfg!(test) { 100 } else { 2048 };
/// Idle items must be too many for this many saves in a row, as a host may save twice between steps.
const PATIENCE: u8 = 4;

/// Stamps are unique in the process, since a snapshot may go into any world. They never show in a result.
static NEXT_STAMP: AtomicU64 = AtomicU64::new(1);

/// The items of one page that may differ from the base.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Change {
    members: u64,
    /// It is new after each write to the page, and 0 if there are no members.
    stamp: u64,
}

/// A change that was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Patch {
    page: u32,
    /// How many items the patches before it have.
    start: u32,
    change: Change,
}

/// Those of a live array, as of the last save or restore. They are by page, since merging lists would mispredict at
/// each moving body that lies alone among static ones.
#[derive(Clone, Debug, Default)]
struct Changes {
    by_page: Vec<Change>,
    /// The set of pages that have any members, and how many those are in all.
    pages: Vec<u64>,
    items: usize,
}

impl Changes {
    #[inline(always)]
    fn set(&mut self, page: usize, change: Change) {
        let old = std::mem::replace(&mut self.by_page[page], change);
        self.items = self.items + change.members.count_ones() as usize - old.members.count_ones() as usize;
        let word = &mut self.pages[page / PAGE];
        *word = *word & !(1 << (page % PAGE)) | u64::from(change.members != 0) << (page % PAGE);
    }

    /// For an array that now has this length.
    fn fit(&mut self, len: usize) {
        for page in len / PAGE..self.by_page.len() {
            let Change { members, stamp } = self.by_page[page];
            let members = members & inside(page, len);
            self.set(page, if members == 0 { Change::default() } else { Change { members, stamp } });
        }
        self.by_page.resize(len.div_ceil(PAGE), Change::default());
        self.pages.resize(self.by_page.len().div_ceil(PAGE), 0);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tracked<T> {
    /// All of them while live; once saved, only those in `patches`.
    items: Vec<T>,
    /// The set of items written since the last save or restore. All past its end count as written, so it is empty, and
    /// costs nothing, in a world that was never saved.
    written: Vec<u64>,
    /// What views really wrote in that time.
    #[cfg(debug_assertions)]
    log: crate::jobs::WriteLog,
    changes: Changes,
    /// Once saved. In order of page.
    patches: Vec<Patch>,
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
            #[cfg(debug_assertions)]
            log: Default::default(),
            changes: Changes::default(),
            patches: Vec::new(),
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

    /// Counts these items as written. The list is not read if it is not needed.
    #[inline]
    pub fn announce(&mut self, written: impl IntoIterator<Item = u32>) {
        if !self.written.is_empty() {
            written.into_iter().for_each(|index| self.mark(index as usize));
        }
    }

    /// A view for threads, whose writes cost nothing more. Each must be announced before the next save or restore,
    /// which a debug build checks.
    #[inline]
    pub fn share(&mut self) -> Shared<'_, T> {
        let view = Shared::new(&mut self.items);
        #[cfg(debug_assertions)]
        let view = view.logged_in(&self.log);
        view
    }

    /// Moves `written` into `changes`. Returns how many items it had.
    fn gather_writes(&mut self) -> usize {
        let (len, stamp) = (self.items.len(), NEXT_STAMP.fetch_add(1, Ordering::Relaxed));
        self.written.resize(len.div_ceil(PAGE), u64::MAX);
        #[cfg(debug_assertions)]
        if let Some(index) = self.log.take_one_outside(&self.written) {
            panic!("the write to {} {index} was not announced", std::any::type_name::<T>());
        }
        self.changes.fit(len);
        let mut busy = 0;
        for (group, words) in self.written.chunks_mut(PAGE).enumerate() {
            // Most of a level's set is empty.
            if words.iter().fold(0, |all, word| all | word) == 0 {
                continue;
            }
            let pages = words.iter().rev().fold(0, |pages, &word| pages << 1 | u64::from(word != 0));
            for page in members_of(group, pages) {
                let written = std::mem::take(&mut words[page % PAGE]) & inside(page, len);
                if written != 0 {
                    busy += written.count_ones() as usize;
                    self.changes.set(page, Change { members: self.changes.by_page[page].members | written, stamp });
                }
            }
        }
        busy
    }
}

impl<T: Clone> Tracked<T> {
    fn renew_base(&mut self) {
        let page = |(page, items): (usize, &[T])| match self.changes.by_page[page].members {
            0 => self.base[page].clone(),
            _ => Arc::from(items),
        };
        self.base = self.items.chunks(PAGE).enumerate().map(page).collect();
        (0..self.changes.by_page.len()).for_each(|page| self.changes.set(page, Change::default()));
        self.wasteful_saves = 0;
    }

    /// Counts as written each page that is not the same in both bases.
    fn adopt_base(&mut self, base: &Arc<[Arc<[T]>]>) {
        for (page, (written, theirs)) in self.written.iter_mut().zip(base.iter()).enumerate() {
            if self.base.get(page).is_none_or(|ours| !Arc::ptr_eq(ours, theirs)) {
                *written = u64::MAX;
            }
        }
        self.base = base.clone();
    }
}

impl<T: Clone> Rollback for Tracked<T> {
    fn save_to(&mut self, saved: &mut Self) {
        let (len, busy) = (self.items.len(), self.gather_writes());
        let idle = self.changes.items - busy;
        self.wasteful_saves = if idle > busy.max(TOLERATED) { self.wasteful_saves + 1 } else { 0 };
        if self.wasteful_saves >= PATIENCE || len > self.base.len() * PAGE + TOLERATED {
            self.renew_base();
        }

        let (Changes { by_page, pages, items: changed }, kept) = (&self.changes, &mut saved.items);
        (saved.saved_len, saved.base) = (len, self.base.clone());
        kept.truncate(*changed);
        reserve_spare(kept, *changed, self.items.capacity());
        let count = pages.iter().map(|pages| pages.count_ones() as usize).sum();
        reserve_spare(&mut saved.patches, count, by_page.capacity());
        saved.patches.resize(count, Patch { page: 0, start: 0, change: Change::default() });
        let (mut start, pages) = (0, pages.iter().enumerate().flat_map(|(group, &pages)| members_of(group, pages)));
        for (page, old) in pages.zip(&mut saved.patches) {
            let patch = Patch { page: page as u32, start, change: by_page[page] };
            start += patch.change.members.count_ones();
            if std::mem::replace(old, patch) == patch {
                continue;
            }
            for_each_run(patch, |run, start| {
                // Old items are overwritten, not dropped, so that any memory that they own is used again.
                let (over_old, beyond) = self.items[run.clone()].split_at(run.len().min(kept.len() - start));
                copy(&mut kept[start..][..over_old.len()], over_old);
                if !beyond.is_empty() {
                    kept.extend_from_slice(beyond);
                }
            });
        }
    }

    fn restore_from(&mut self, saved: &Self) {
        match saved.items.first().or_else(|| saved.base.first()?.first()) {
            Some(any_item) if saved.saved_len > self.len() => self.resize(saved.saved_len, any_item.clone()),
            _ => self.items.truncate(saved.saved_len),
        }
        if !Arc::ptr_eq(&self.base, &saved.base) {
            self.adopt_base(&saved.base);
        }
        self.gather_writes();

        let (Tracked { items, changes, .. }, mut patches) = (self, &saved.patches[..]);
        let from_base = |items: &mut [T], page: usize, members: u64| {
            for_each_run(Patch { page: page as u32, start: 0, change: Change { members, stamp: 0 } }, |run, _| {
                copy(&mut items[run.clone()], &saved.base[page][run.start % PAGE..][..run.len()]);
            });
        };
        for group in 0..changes.pages.len() {
            let mut only_ours = changes.pages[group];
            while let Some(&theirs) = patches.first().filter(|patch| patch.page as usize / PAGE == group) {
                let (page, ours) = (theirs.page as usize, changes.by_page[theirs.page as usize]);
                (patches, only_ours) = (&patches[1..], only_ours & !(1 << (page % PAGE)));
                from_base(items, page, ours.members & !theirs.change.members);
                if ours.stamp != theirs.change.stamp {
                    for_each_run(theirs, |run, start| {
                        copy(&mut items[run.clone()], &saved.items[start..][..run.len()])
                    });
                }
                changes.set(page, theirs.change);
            }
            // The base is seldom in the cache.
            for page in members_of(group, only_ours) {
                prefetch(
                    saved.base[page].as_ptr().wrapping_add(changes.by_page[page].members.trailing_zeros() as usize),
                );
            }
            for page in members_of(group, only_ours) {
                from_base(items, page, changes.by_page[page].members);
                changes.set(page, Change::default());
            }
        }
    }
}

/// The members of a page that are in an array of this length.
#[inline(always)]
fn inside(page: usize, len: usize) -> u64 {
    !u64::MAX.unbounded_shl(len.saturating_sub(page * PAGE).min(PAGE) as u32)
}

/// The members of one word of a set.
#[inline(always)]
fn members_of(place: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (word != 0).then(|| place * PAGE + word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        member
    })
}

/// Moving bodies lie alone among static ones, and a call to copy one costs more than copying it.
#[inline(always)]
fn copy<T: Clone>(to: &mut [T], from: &[T]) {
    match (to, from) {
        ([to], [from]) => to.clone_from(from),
        (to, from) => to.clone_from_slice(from),
    }
}

/// Visits the members of a patch as ranges of the array, each with its place among the saved items.
#[inline(always)]
fn for_each_run(patch: Patch, mut visit: impl FnMut(Range<usize>, usize)) {
    let Patch { page, mut start, change: Change { mut members, .. } } = patch;
    while members != 0 {
        let first = members.trailing_zeros();
        let (index, count) = (page as usize * PAGE + first as usize, (members >> first).trailing_ones());
        visit(index..index + count as usize, start as usize);
        start += count;
        // The carry clears the lowest run of ones.
        members &= members.wrapping_add(1 << first);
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
