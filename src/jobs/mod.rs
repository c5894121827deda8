//! The parallel scheduler. A step is a series of stages, each cut into blocks that any thread may take.
//!
//! A stage ends when its blocks are done, not when its workers have arrived, so the caller can always finish alone.
//! What a block computes never depends on who runs it.

mod clock;
mod crew;
mod lists;
mod locks;
mod marks;
mod recruits;
mod shared;

pub(crate) use clock::Instant;
pub(crate) use lists::Lists;
pub(crate) use locks::{Mutex, RwLock};
pub use marks::Profiler;
pub(crate) use marks::Zone;
pub(crate) use recruits::Workers;
pub use recruits::run_worker;
pub(crate) use shared::Shared;

use recruits::Staff;
use std::ops::Range;
use std::sync::Arc;

/// The threads that may work on a step. By default, the caller is alone.
#[derive(Clone, Default)]
pub(crate) struct Team(Option<Arc<Staff>>);

impl Team {
    /// Seats are numbered from 0, which is the caller's. No two threads have one seat at once.
    #[inline]
    pub fn seats(&self) -> usize {
        self.0.as_ref().map_or(1, |staff| staff.crew.seats())
    }

    /// Gives a list an item for each seat. It never shrinks, as a world may step alone now and then.
    #[inline]
    pub fn equip<T>(&self, items: &mut Vec<T>, make: impl FnMut() -> T) {
        if items.len() < self.seats() {
            items.resize_with(self.seats(), make);
        }
    }

    /// The size of block that gives every seat a few of so many items, from an eighth of `most` to all of it.
    #[inline]
    pub fn grain(&self, count: usize, most: usize) -> usize {
        const BLOCKS_A_SEAT: usize = 3;
        (count / (BLOCKS_A_SEAT * self.seats())).clamp(most.div_ceil(8), most)
    }

    /// Calls `work(seat, range)` on ranges that cover `0..count`, each but the last a multiple of `grain` long.
    #[inline]
    pub fn for_ranges(&self, count: usize, grain: usize, work: impl Fn(usize, Range<usize>) + Sync) {
        match &self.0 {
            Some(staff) if count > grain => {
                staff.run(count.div_ceil(grain), &|seat, block| {
                    work(seat, block * grain..count.min((block + 1) * grain))
                });
            }
            _ if count > 0 => work(0, 0..count),
            _ => {}
        }
    }

    /// Calls `work(first, chunk)` on chunks that cover `items`, where `first` is the chunk's place.
    #[inline]
    pub fn for_chunks<T: Send>(&self, items: &mut [T], grain: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        self.for_chunks_with(&mut [(); MAX_SEATS], items, grain, |(), _, first, chunk| work(first, chunk));
    }

    /// The same, as `work(scratch, seat, first, chunk)`, with an item of scratch for each seat.
    #[inline]
    pub fn for_chunks_with<S: Send, T: Send>(
        &self,
        scratch: &mut [S],
        items: &mut [T],
        grain: usize,
        work: impl Fn(&mut S, usize, usize, &mut [T]) + Sync,
    ) {
        let (count, items) = (items.len(), Lent(items.as_mut_ptr()));
        self.for_ranges_with(scratch, count, grain, |scratch, seat, range| {
            // SAFETY: the range is in bounds, the items are borrowed for the whole call, and ranges do not overlap.
            work(scratch, seat, range.start, unsafe {
                std::slice::from_raw_parts_mut(items.at(range.start), range.len())
            });
        });
    }

    /// Like `for_ranges`, as `work(scratch, seat, range)`, with an item of scratch for each seat.
    #[inline]
    pub fn for_ranges_with<S: Send>(
        &self,
        scratch: &mut [S],
        count: usize,
        grain: usize,
        work: impl Fn(&mut S, usize, Range<usize>) + Sync,
    ) {
        assert!(scratch.len() >= self.seats());
        let scratch = Lent(scratch.as_mut_ptr());
        // SAFETY: the item is in bounds and is borrowed for the whole call, and no other thread has this seat.
        self.for_ranges(count, grain, |seat, range| work(unsafe { &mut *scratch.at(seat) }, seat, range));
    }
}

pub(crate) const MAX_SEATS: usize = crate::api::MAX_THREADS as usize;

/// An array whose parts are lent to other threads.
struct Lent<T>(*mut T);

// SAFETY: each item is used by one thread at a time, which is all that `Send` asks.
unsafe impl<T: Send> Sync for Lent<T> {}

impl<T> Lent<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}
