//! A stage in rounds, each of which must end before the next begins.
//!
//! Offering a stage to other threads takes about a dozen trips of a cache line between cores. A round takes two: each
//! thread keeps its *seat* through the stage, writes how far it has come, and reads the same of the others. A seat has the
//! same share of every round, so it also meets the same data.

use super::scheduler::{Apart, pause};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub(crate) const MOST_ROUNDS: usize = u64::BITS as usize;

/// How an array is cut into rounds.
pub(crate) struct Rounds {
    bounds: [u32; MOST_ROUNDS + 1],
    count: usize,
    /// A bit for each round whose items must be taken in order.
    in_order: u64,
}

impl Default for Rounds {
    fn default() -> Self {
        Rounds { bounds: [0; _], count: 0, in_order: 0 }
    }
}

impl Rounds {
    /// Adds the next `len` items. Those that are taken in order need no wait between them, and so join up.
    #[inline]
    pub fn push(&mut self, len: usize, is_in_order: bool) {
        let end = self.items() + len;
        if !(is_in_order && self.count > 0 && self.is_in_order(self.count - 1)) {
            self.in_order |= u64::from(is_in_order) << self.count;
            self.count += 1;
        }
        self.bounds[self.count] = end as u32;
    }

    #[inline]
    pub fn items(&self) -> usize {
        self.bounds[self.count] as usize
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn is_in_order(&self, round: usize) -> bool {
        self.in_order >> round & 1 == 1
    }

    /// Whether any round can be shared.
    #[inline]
    pub fn has_shares(&self) -> bool {
        (self.in_order.count_ones() as usize) < self.count
    }

    /// The items of a round for one of so many seats.
    #[inline]
    pub(super) fn share(&self, round: usize, seat: usize, seats: usize) -> Range<usize> {
        let (start, end) = (self.bounds[round] as usize, self.bounds[round + 1] as usize);
        let bound = |seat: usize| start + ((end - start) * seat.min(seats)).div_ceil(seats);
        bound(seat)..bound(seat + 1)
    }
}

/// By seat: twice the rounds that it has ended, and one more while a thread has its next.
#[derive(Default)]
pub(super) struct Seats(Box<[Apart<AtomicU64>]>);

impl Seats {
    pub fn new(count: usize) -> Self {
        Seats((0..count).map(|_| Apart::default()).collect())
    }

    /// It comes before a stage is offered.
    pub fn clear(&self, seats: usize) {
        self.0[..seats].iter().for_each(|seat| seat.0.store(0, Relaxed));
    }

    /// Calls `work(round, seat)` for its own seat, and for any other whose thread is late. It returns once every round is
    /// over. `work` must not unwind.
    pub fn sit(&self, own: usize, seats: usize, rounds: usize, mut work: impl FnMut(usize, usize)) {
        let mut is_seated = false;
        for round in 0..rounds {
            for seat in (own..seats).chain(0..own) {
                let progress = &self.0[seat].0;
                if seat == own && is_seated || take_or_await(progress, round) {
                    work(round, seat);
                    is_seated |= seat == own;
                    progress.store(2 * (round as u64 + 1) + u64::from(seat == own), Release);
                }
            }
        }
    }
}

/// Returns whether this thread has taken the seat's round. Otherwise another has ended it.
#[inline]
fn take_or_await(progress: &AtomicU64, round: usize) -> bool {
    let (free, mut spins) = (2 * round as u64, 0);
    loop {
        let seen = progress.load(Acquire);
        if seen >= free + 2 {
            return false;
        } else if seen == free && progress.compare_exchange(free, free + 1, Acquire, Relaxed).is_ok() {
            return true;
        }
        pause(&mut spins);
    }
}
