//! The parallel scheduler. A step is a series of stages, each cut into blocks that any thread may take.
//!
//! A stage ends when its blocks are done, not when its workers have arrived, so the caller can always finish alone.
//! What a block computes never depends on who runs it.

mod clock;
mod lists;
mod locks;
mod marks;
mod scheduler;
mod shared;
mod workers;

pub(crate) use clock::Instant;
pub(crate) use lists::Lists;
pub(crate) use locks::{Mutex, RwLock};
pub use marks::Profiler;
pub(crate) use marks::Zone;
pub(crate) use shared::Shared;
pub(crate) use workers::Workers;
pub use workers::run_worker;

use std::ops::Range;
use std::sync::Arc;
use workers::PoolState;

/// The threads that may work on a step. By default, the caller is alone.
#[derive(Clone, Default)]
pub(crate) struct ThreadPool(Option<Arc<PoolState>>);

impl ThreadPool {
    /// Workers are numbered from 0, which is the caller's. No two threads have one number at once.
    #[inline]
    pub fn worker_count(&self) -> usize {
        self.0.as_ref().map_or(1, |state| state.scheduler.worker_count())
    }

    /// Gives a list an item for each worker. It never shrinks, as a world may step alone now and then.
    #[inline]
    pub fn grow_scratch<T>(&self, items: &mut Vec<T>, make: impl FnMut() -> T) {
        if items.len() < self.worker_count() {
            items.resize_with(self.worker_count(), make);
        }
    }

    /// The size of block that gives every worker a few of so many items, from an eighth of `most` to all of it.
    #[inline]
    pub fn grain(&self, count: usize, most: usize) -> usize {
        const BLOCKS_A_WORKER: usize = 3;
        (count / (BLOCKS_A_WORKER * self.worker_count())).clamp(most.div_ceil(8), most)
    }

    /// Calls `work(worker, range)` on ranges that cover `0..count`, each but the last a multiple of `grain` long.
    #[inline]
    pub fn for_ranges(&self, count: usize, grain: usize, work: impl Fn(usize, Range<usize>) + Sync) {
        match &self.0 {
            Some(state) if count > grain => {
                state.run(count.div_ceil(grain), &|worker, block| {
                    work(worker, block * grain..count.min((block + 1) * grain))
                });
            }
            _ if count > 0 => work(0, 0..count),
            _ => {}
        }
    }

    /// Calls `work(first, chunk)` on chunks that cover `items`, where `first` is the chunk's place.
    #[inline]
    pub fn for_chunks<T: Send>(&self, items: &mut [T], grain: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        self.for_chunks_with(&mut [(); MAX_WORKERS], items, grain, |(), _, first, chunk| work(first, chunk));
    }

    /// The same, as `work(scratch, worker, first, chunk)`, with an item of scratch for each worker.
    #[inline]
    pub fn for_chunks_with<S: Send, T: Send>(
        &self,
        scratch: &mut [S],
        items: &mut [T],
        grain: usize,
        work: impl Fn(&mut S, usize, usize, &mut [T]) + Sync,
    ) {
        let (count, items) = (items.len(), Lent(items.as_mut_ptr()));
        self.for_ranges_with(scratch, count, grain, |scratch, worker, range| {
            // SAFETY: the range is in bounds, the items are borrowed for the whole call, and ranges do not overlap.
            work(scratch, worker, range.start, unsafe {
                std::slice::from_raw_parts_mut(items.at(range.start), range.len())
            });
        });
    }

    /// Like `for_ranges`, as `work(scratch, worker, range)`, with an item of scratch for each worker.
    #[inline]
    pub fn for_ranges_with<S: Send>(
        &self,
        scratch: &mut [S],
        count: usize,
        grain: usize,
        work: impl Fn(&mut S, usize, Range<usize>) + Sync,
    ) {
        assert!(scratch.len() >= self.worker_count());
        let scratch = Lent(scratch.as_mut_ptr());
        // SAFETY: the item is in bounds and is borrowed for the whole call, and no other thread has this number.
        self.for_ranges(count, grain, |worker, range| work(unsafe { &mut *scratch.at(worker) }, worker, range));
    }
}

pub(crate) const MAX_WORKERS: usize = crate::api::MAX_THREADS as usize;

/// An array whose parts are lent to other threads.
struct Lent<T>(*mut T);

// SAFETY: each item is used by one thread at a time, which is all that `Send` asks.
unsafe impl<T: Send> Sync for Lent<T> {}

impl<T> Lent<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}
