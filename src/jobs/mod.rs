//! The thread pool. A step is a series of stages, each cut into blocks that any thread may take.
//!
//! A stage ends when its blocks are done, not when its workers have arrived, so the caller can always finish alone.
//! What a block computes never depends on who runs it.

mod clock;
mod lists;
mod locks;
mod marks;
#[cfg(debug_assertions)]
mod ownership;
mod rounds;
mod scheduler;
mod shared;
mod slices;
mod sort;
mod workers;

pub(crate) use clock::Instant;
pub(crate) use lists::Lists;
pub(crate) use locks::{Mutex, RwLock};
pub use marks::Profiler;
pub(crate) use marks::Zone;
#[cfg(debug_assertions)]
pub(crate) use ownership::WriteLog;
pub(crate) use rounds::{MOST_ROUNDS, Rounds};
pub(crate) use shared::{Block, Disjoint, Fork, Shared, forks};
pub(crate) use slices::{Runs, Slices};
pub(crate) use sort::CountingSort;
pub(crate) use workers::Workers;
pub use workers::run_worker;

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

    /// The size of block for so many items that differ in cost, from an eighth of `most` to all of it.
    #[inline]
    pub fn grain(&self, count: usize, most: usize) -> usize {
        self.grain_within(count, most.div_ceil(8), most)
    }

    #[inline]
    pub fn grain_within(&self, count: usize, least: usize, most: usize) -> usize {
        /// Workers end about half a block apart.
        const BLOCKS_A_WORKER: usize = 10;
        (count / (BLOCKS_A_WORKER * self.worker_count())).clamp(least, most)
    }

    /// The same for items that cost alike, from a quarter of `most`: the largest that gives each worker as many blocks.
    #[inline]
    pub fn even_grain(&self, count: usize, most: usize) -> usize {
        let workers = self.worker_count();
        if workers == 1 || count == 0 {
            return most;
        }
        count.div_ceil(workers * count.div_ceil(workers * most)).max(most.div_ceil(4))
    }

    /// Lets another thread do `errand` while this one does `work`, which may have stages. If none comes, it is done last.
    #[inline]
    pub fn beside(&self, errand: impl FnOnce() + Send, work: impl FnOnce()) {
        let Some(state) = &self.0 else {
            work();
            return errand();
        };
        let errand = Mutex::new(Some(errand));
        state.open().beside(&|_, _| errand.lock().take().map_or((), |errand| errand()), work);
    }

    /// Calls `work(first, chunk)` on chunks that cover `slices`, where `first` is the chunk's place. Each but the last
    /// is a multiple of `grain` long, and with several workers is just that long.
    #[inline]
    pub fn for_chunks<L: Slices>(&self, slices: L, grain: usize, work: impl Fn(usize, L::Chunk) + Sync) {
        self.for_chunks_with(&mut [(); MAX_WORKERS], slices, grain, |(), _, first, chunk| work(first, chunk));
    }

    /// The same, as `work(scratch, worker, first, chunk)`, with an item of scratch for each worker.
    #[inline]
    pub fn for_chunks_with<S: Send, L: Slices>(
        &self,
        scratch: &mut [S],
        slices: L,
        grain: usize,
        work: impl Fn(&mut S, usize, usize, L::Chunk) + Sync,
    ) {
        assert!(scratch.len() >= self.worker_count());
        let (count, slices, scratch) = (slices.count().unwrap_or(0), slices.lend(), scratch.lend());
        let is_alone = count <= grain || self.worker_count() == 1;
        let run = |worker: usize, first: usize, end: usize| {
            // SAFETY: each block is run once, their ranges do not overlap, and no other thread has this worker's
            // number.
            let (scratch, chunk) = unsafe {
                (<&mut [S]>::chunk(&scratch, worker..worker + 1, false), L::chunk(&slices, first..end, is_alone))
            };
            work(&mut scratch[0], worker, first, chunk);
        };
        match &self.0 {
            Some(state) if count > grain => {
                let work = |worker: usize, block: usize| run(worker, block * grain, count.min((block + 1) * grain));
                state.run(|scheduler| scheduler.run(count.div_ceil(grain), &work));
            }
            _ if count > 0 => run(0, 0, count),
            _ => {}
        }
    }

    /// Calls `work(first, chunk, views)` on each seat's share of each round of `items`. With `waits`, a round ends before
    /// the next begins, and only the blocks of one round need be disjoint.
    #[inline]
    pub fn for_rounds<T: Send, V: Fork>(
        &self,
        (items, views): (&mut [T], Disjoint<V>),
        (rounds, seats): (&Rounds, usize),
        waits: bool,
        work: impl Fn(usize, &mut [T], V) + Sync,
    ) {
        assert!(rounds.items() == items.len() && (1..=self.worker_count()).contains(&seats));
        let items = items.lend();
        let run = |round: usize, seat: usize| {
            let range = rounds.share(round, seat, if waits && rounds.is_in_order(round) { 1 } else { seats });
            if !range.is_empty() {
                // SAFETY: each share is run once, and no two overlap.
                let chunk = unsafe { <&mut [T]>::chunk(&items, range.clone(), false) };
                work(range.start, chunk, views.fork_for(if waits { round } else { 0 }, range.start));
            }
        };
        let run_seat = |_, seat: usize| (0..rounds.count()).for_each(|round| run(round, seat));
        match &self.0 {
            Some(state) if waits => state.run(|scheduler| scheduler.run_rounds(rounds.count(), seats, &run)),
            Some(state) => state.run(|scheduler| scheduler.run(seats, &run_seat)),
            None => run_seat(0, 0),
        }
    }
}

pub(crate) const MAX_WORKERS: usize = crate::api::MAX_THREADS as usize;
