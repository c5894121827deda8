//! An array that is saved and restored at the cost of the items that change.
//!
//! The live array is a plain one. A saved one is a base, which is shared with other saves, and the items that differ
//! from it. When many of those have stopped changing, they move into a new base, which shares its other pages with the
//! old one. Until then a stamp on each page says when both sides have the same items there, which need no copying.

use super::Rollback;
use super::rollback::reserve_spare;
use crate::jobs::Shared;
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
static NEXT_STAMP: AtomicU64 = AtomicU64::new(0);

/// The items of one page that may differ from the base.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Patch {
    page: u32,
    /// How many items the patches before it have.
    start: u32,
    members: u64,
    /// It is new after each write to the page.
    stamp: u64,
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
    /// As of the last save or restore, in order of page.
    patches: Vec<Patch>,
    /// Storage to make the next list of them in.
    spare: Vec<Patch>,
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
            patches: Vec::new(),
            spare: Vec::new(),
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

    /// Moves `written` into `patches`. Returns how many items it had, and how many those have now.
    fn gather_writes(&mut self) -> (usize, usize) {
        let (len, stamp) = (self.items.len(), NEXT_STAMP.fetch_add(1, Ordering::Relaxed));
        self.written.resize(len.div_ceil(PAGE), u64::MAX);
        #[cfg(debug_assertions)]
        if let Some(index) = self.log.take_one_outside(&self.written) {
            panic!("the write to {} {index} was not announced", std::any::type_name::<T>());
        }
        std::mem::swap(&mut self.patches, &mut self.spare);
        self.patches.clear();
        self.patches.reserve(self.written.len());
        self.spare.reserve(self.written.len().saturating_sub(self.spare.len()));

        let (mut old, mut busy, mut total) = (&self.spare[..], 0, 0);
        let inside =
            |page: u32, set: u64| if (page as usize) < len / PAGE { set } else { set & ((1 << (len % PAGE)) - 1) };
        let mut keep = |patch: Patch| {
            let members = if patch.page as usize <= len / PAGE { inside(patch.page, patch.members) } else { 0 };
            if members != 0 {
                self.patches.push(Patch { start: total, members, ..patch });
                total += members.count_ones();
            }
        };
        // Most of a level's set is empty, and is passed over a cache line at a time.
        let lines =
            self.written.chunks_mut(8).enumerate().filter(|(_, line)| line.iter().fold(0, |all, word| all | word) != 0);
        for (line, words) in lines {
            for (page, word) in (8 * line as u32..).zip(words).filter(|(_, word)| **word != 0) {
                let mut members = inside(page, std::mem::take(word));
                busy += members.count_ones();
                while let Some(patch) = next_up_to(&mut old, page) {
                    if patch.page == page { members |= patch.members } else { keep(patch) }
                }
                keep(Patch { page, start: 0, members, stamp });
            }
        }
        old.iter().copied().for_each(keep);
        (busy as usize, total as usize)
    }
}

impl<T: Clone> Tracked<T> {
    fn renew_base(&mut self) {
        let mut patches = &self.patches[..];
        let page = |(page, items): (u32, &[T])| match next_up_to(&mut patches, page) {
            None => self.base[page as usize].clone(),
            Some(_) => Arc::from(items),
        };
        self.base = (0..).zip(self.items.chunks(PAGE)).map(page).collect();
        self.patches.clear();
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
        let (len, (busy, mut changed)) = (self.items.len(), self.gather_writes());
        self.wasteful_saves = if changed - busy > busy.max(TOLERATED) { self.wasteful_saves + 1 } else { 0 };
        if self.wasteful_saves >= PATIENCE || len > self.base.len() * PAGE + TOLERATED {
            self.renew_base();
            changed = 0;
        }

        (saved.saved_len, saved.base) = (len, self.base.clone());
        saved.items.truncate(changed);
        reserve_spare(&mut saved.items, changed, self.items.capacity());
        let (old, kept) = (&saved.patches, &mut saved.items);
        let stale = self.patches.iter().enumerate().filter(|&(place, patch)| old.get(place) != Some(patch));
        for_each_run(stale.map(|(_, patch)| *patch), |run, start| {
            // Old items are overwritten, not dropped, so that any memory that they own is used again.
            let (over_old, beyond) = self.items[run.clone()].split_at(run.len().min(kept.len() - start));
            copy(&mut kept[start..][..over_old.len()], over_old);
            if !beyond.is_empty() {
                kept.extend_from_slice(beyond);
            }
        });
        self.patches.save_to(&mut saved.patches);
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

        let mut theirs = &saved.patches[..];
        for ours in &self.patches {
            let members = ours.members & !find(&mut theirs, ours.page).map_or(0, |patch| patch.members);
            for_each_run([Patch { members, ..*ours }], |run, _| {
                let from_base = &saved.base[ours.page as usize][run.start % PAGE..][..run.len()];
                copy(&mut self.items[run], from_base);
            });
        }
        let mut ours = &self.patches[..];
        let differs = |theirs: &Patch| find(&mut ours, theirs.page).is_none_or(|ours| ours.stamp != theirs.stamp);
        for_each_run(saved.patches.iter().copied().filter(differs), |run, start| {
            copy(&mut self.items[run.clone()], &saved.items[start..][..run.len()]);
        });
        self.patches.clone_from(&saved.patches);
    }
}

/// Takes the first patch off a list, unless it is of a later page.
#[inline]
fn next_up_to(patches: &mut &[Patch], page: u32) -> Option<Patch> {
    if patches.first()?.page <= page { patches.split_off_first().copied() } else { None }
}

/// Takes patches off a list as far as the one of this page.
#[inline]
fn find(patches: &mut &[Patch], page: u32) -> Option<Patch> {
    std::iter::from_fn(|| next_up_to(patches, page)).find(|patch| patch.page == page)
}

/// Moving bodies lie alone among static ones, and a call to copy one costs more than copying it.
#[inline(always)]
fn copy<T: Clone>(to: &mut [T], from: &[T]) {
    match (to, from) {
        ([to], [from]) => to.clone_from(from),
        (to, from) => to.clone_from_slice(from),
    }
}

/// Visits the members of patches as ranges of the array, each with its place among the saved items.
#[inline(always)]
fn for_each_run(patches: impl IntoIterator<Item = Patch>, mut visit: impl FnMut(Range<usize>, usize)) {
    for Patch { page, mut start, mut members, .. } in patches {
        while members != 0 {
            let first = members.trailing_zeros();
            let (index, count) = (page as usize * PAGE + first as usize, (members >> first).trailing_ones());
            visit(index..index + count as usize, start as usize);
            start += count;
            // The carry clears the lowest run of ones.
            members &= members.wrapping_add(1 << first);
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
