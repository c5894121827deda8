//! How threads share out the blocks of a stage.

use super::marks::{Marker, Zone};
use super::rounds::Seats;
use super::{Instant, Mutex};
use crate::simd::in_standard_mode;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::time::Duration;

/// Takes the numbers of a worker and a block.
pub(super) type Work<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// A waiting thread spins this often before it starts to offer its core to others.
const SPINS: u32 = 256;
/// A worker that has seen no new stage for this long goes back to its host, or to sleep.
const PATIENCE: Duration = Duration::from_millis(2);

/// On a cache line of its own, so that writing it does not slow those who read its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Apart<T>(pub T);

#[derive(Default)]
struct Queue {
    /// The first and the end of the blocks that wait here. The owner takes from the front, and so meets the same data
    /// in every iteration. Others steal from the back.
    blocks: AtomicU64,
    is_taken: AtomicBool,
}

/// What worker 0 writes for the others to see.
#[derive(Default)]
struct Offer {
    /// Counts the stages.
    stage: AtomicUsize,
    /// Points at the stage's `Work`, on the caller's stack.
    work: AtomicPtr<()>,
    /// The same for an errand that no thread has taken.
    errand: AtomicPtr<()>,
}

#[derive(Default)]
pub(super) struct Scheduler {
    queues: Box<[Apart<Queue>]>,
    seats: Seats,
    offer: Apart<Offer>,
    /// Counts the blocks that workers other than 0 have done.
    finished: Apart<AtomicUsize>,
    /// Whether a stage, and an errand, has yet to end.
    has_stage: Apart<AtomicBool>,
    has_errand: Apart<AtomicBool>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    has_panicked: AtomicBool,
    marker: Option<Arc<Marker>>,
    /// Whether workers are wanted.
    pub is_open: AtomicBool,
    /// How many have left for want of work, since this was last cleared.
    pub idled_out: AtomicUsize,
}

impl Scheduler {
    pub fn new(worker_count: usize, marker: Option<Arc<Marker>>) -> Self {
        let queues = (0..worker_count).map(|_| Apart::default()).collect();
        Scheduler { queues, seats: Seats::new(worker_count), marker, ..Scheduler::default() }
    }

    pub fn worker_count(&self) -> usize {
        self.queues.len()
    }

    /// Runs a stage from worker 0. A panic in any block is passed on from here, once all have ended.
    pub fn run(&self, blocks: usize, work: Work) {
        self.share_out(blocks, &|worker, block| self.run_block(block, || work(worker, block)));
    }

    /// The same for a stage in rounds. `work` takes the numbers of a round and a seat.
    pub fn run_rounds(&self, rounds: usize, seats: usize, work: Work) {
        self.seats.clear(seats);
        self.share_out(seats, &|_, own| {
            self.seats.sit(own, seats, rounds, |round, seat| self.run_block(seat, || work(round, seat)));
        });
    }

    /// `work` must not unwind.
    fn share_out(&self, blocks: usize, work: Work) {
        assert!(!self.has_stage.0.swap(true, Relaxed), "stages do not nest");
        let before = self.finished.0.load(Relaxed);
        self.offer.0.work.store((&raw const work).cast_mut().cast(), Relaxed);
        let end_of = |workers: usize| (blocks * workers).div_ceil(self.worker_count()) as u64;
        for (index, queue) in self.queues.iter().enumerate() {
            queue.0.blocks.store(end_of(index) << 32 | end_of(index + 1), Release);
        }
        self.count_stage();
        let (left, mut spins) = (blocks - self.take_blocks(0), 0);
        while self.finished.0.load(Acquire).wrapping_sub(before) != left {
            pause(&mut spins);
        }
        self.has_stage.0.store(false, Relaxed);
        self.pass_on_panic();
    }

    #[inline]
    fn count_stage(&self) {
        let stage = &self.offer.0.stage;
        stage.store(stage.load(Relaxed).wrapping_add(1), Release);
    }

    #[inline(always)]
    fn run_block(&self, block: usize, work: impl Fn()) {
        self.attempt(|| match &self.marker {
            Some(marker) => marker.profiler.run_block(block, &work),
            None => work(),
        });
    }

    /// Offers an errand from worker 0, does `work`, and returns once both are done.
    pub fn beside(&self, errand: Work, work: impl FnOnce()) {
        assert!(!self.has_errand.0.swap(true, Relaxed), "errands do not nest");
        self.offer.0.errand.store((&raw const errand).cast_mut().cast(), Release);
        self.count_stage();
        let outcome = catch_unwind(AssertUnwindSafe(work));
        self.take_errand(0);
        let mut spins = 0;
        while self.has_errand.0.load(Acquire) {
            pause(&mut spins);
        }
        self.pass_on_panic();
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
    }

    fn take_errand(&self, worker: usize) {
        let take = |errand: *mut ()| (!errand.is_null()).then(std::ptr::null_mut);
        let Ok(errand) = self.offer.0.errand.fetch_update(Acquire, Relaxed, take) else { return };
        // SAFETY: `beside` stored the pointer, and does not return until `has_errand` is cleared below.
        let errand = unsafe { *errand.cast::<Work>() };
        self.attempt(|| {
            let _zone = Zone::join(self.marker.as_ref().filter(|_| worker != 0));
            match &self.marker {
                Some(marker) => marker.profiler.run_errand(&|| errand(worker, 0)),
                None => errand(worker, 0),
            }
        });
        self.has_errand.0.store(false, Release);
    }

    #[inline]
    fn pass_on_panic(&self) {
        if self.has_panicked.load(Relaxed) {
            let panic = self.panic.lock().take();
            self.has_panicked.store(false, Relaxed);
            if let Some(panic) = panic {
                resume_unwind(panic);
            }
        }
    }

    /// Works on stages until the scheduler closes. It returns at once if it is closed or full.
    pub fn help(&self) {
        let Some(worker) = (1..self.worker_count()).find(|&worker| !self.queues[worker].0.is_taken.swap(true, Acquire))
        else {
            return;
        };
        let (mut seen, mut spins, mut idle_since) = (None, 0, None);
        while self.is_open.load(Relaxed) {
            let stage = Some(self.offer.0.stage.load(Acquire));
            if stage != seen {
                (seen, spins, idle_since) = (stage, 0, None);
                in_standard_mode(|| {
                    self.take_errand(worker);
                    self.take_blocks(worker);
                });
            } else if pause(&mut spins) && idle_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                self.idled_out.fetch_add(1, Relaxed);
                break;
            }
        }
        self.queues[worker].0.is_taken.store(false, Release);
    }

    /// Returns how many it did.
    fn take_blocks(&self, worker: usize) -> usize {
        let mut total = 0;
        for owner in (worker..self.worker_count()).chain(0..worker) {
            let (mut done, mut zone) = (0, None);
            while let Some(block) = self.queues[owner].0.take(owner == worker) {
                // SAFETY: `share_out` stored the pointer before it offered this block, and does not return until the
                // block is counted as done below.
                let work = unsafe { *self.offer.0.work.load(Relaxed).cast::<Work>() };
                if done == 0 && worker != 0 {
                    self.attempt(|| zone = Some(Zone::join(self.marker.as_ref())));
                }
                work(worker, block);
                done += 1;
            }
            if done > 0 && worker != 0 {
                // While blocks are unfinished the step cannot return, so the profiler is never called after it.
                self.attempt(|| drop(zone));
                self.finished.0.fetch_add(done, Release);
            }
            total += done;
        }
        total
    }

    #[inline(always)]
    fn attempt(&self, work: impl FnOnce()) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
            *self.panic.lock() = Some(panic);
            self.has_panicked.store(true, Relaxed);
        }
    }
}

impl Queue {
    #[inline]
    fn take(&self, from_front: bool) -> Option<usize> {
        let split = |blocks: u64| ((blocks >> 32) as usize, blocks as u32 as usize);
        let shorten = |blocks: u64| {
            let (first, end) = split(blocks);
            (first < end).then(|| if from_front { blocks + (1 << 32) } else { blocks - 1 })
        };
        let (first, end) = split(self.blocks.fetch_update(AcqRel, Relaxed, shorten).ok()?);
        Some(if from_front { first } else { end - 1 })
    }
}

/// Returns whether the wait has grown long.
pub(super) fn pause(spins: &mut u32) -> bool {
    *spins = (*spins + 1).min(SPINS);
    if *spins < SPINS {
        std::hint::spin_loop()
    } else {
        std::thread::yield_now()
    }
    *spins == SPINS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_round_and_errand_runs_once_and_a_panic_reaches_the_caller() {
        let scheduler = Scheduler::new(3, None);
        scheduler.is_open.store(true, Relaxed);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    while scheduler.is_open.load(Relaxed) {
                        scheduler.help();
                        std::thread::yield_now();
                    }
                });
            }
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                for blocks in (1..40).cycle().take(2000) {
                    let runs: Vec<_> = (0..blocks).map(|_| AtomicUsize::new(0)).collect();
                    let run = |_, block: usize| _ = runs[block].fetch_add(1, Relaxed);
                    match blocks % 2 {
                        0 => scheduler.beside(&|_, _| run(0, blocks - 1), || scheduler.run(blocks - 1, &run)),
                        _ => scheduler.run(blocks, &run),
                    }
                    assert!(runs.iter().all(|runs| runs.load(Relaxed) == 1));
                }
                for (rounds, seats) in (1..12).zip((1..=3).cycle()).cycle().take(2000) {
                    let runs: Vec<_> = (0..rounds).map(|_| AtomicUsize::new(0)).collect();
                    scheduler.run_rounds(rounds, seats, &|round, seat| {
                        assert!(round == 0 || runs[round - 1].load(Relaxed) == (1 << seats) - 1);
                        runs[round].fetch_add(1 << seat, Relaxed);
                    });
                    assert!(runs.iter().all(|runs| runs.load(Relaxed) == (1 << seats) - 1));
                }
                let fail_once = |round, seat| assert!((round, seat) != (2, 1));
                assert!(catch_unwind(AssertUnwindSafe(|| scheduler.run_rounds(5, 3, &fail_once))).is_err());
                assert!(catch_unwind(AssertUnwindSafe(|| scheduler.run(9, &|_, block| assert!(block != 7)))).is_err());
                assert!(catch_unwind(AssertUnwindSafe(|| scheduler.beside(&|_, _| panic!(), || {}))).is_err());
                assert!(catch_unwind(AssertUnwindSafe(|| scheduler.beside(&|_, _| {}, || panic!()))).is_err());
                scheduler.beside(&|_, _| {}, || scheduler.run(9, &|_, _| {}));
            }));
            scheduler.is_open.store(false, Relaxed);
            outcome.unwrap();
        });
    }
}
