//! A parallel counting sort. It is stable, so the number of threads does not show.

use super::{Disjoint, Runs, Shared, ThreadPool};

/// Each share has a count for every bin, which one thread must then add up, so more would not pay.
const MOST_SHARES: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct CountingSort {
    /// The items, in order of bin.
    pub order: Vec<u32>,
    /// By item.
    bins: Vec<u32>,
    bin_count: usize,
    /// For each share and bin: where its items end in `order`.
    ends: Vec<u32>,
}

impl CountingSort {
    /// Sorts the indices of some items, of which there is at least one. A thread is given `grain` of them or more.
    pub fn sort<'a, T: Sync>(
        &mut self,
        pool: &ThreadPool,
        items: &'a [T],
        grain: usize,
        bin_count: usize,
        bin_of: impl Fn(&'a T) -> u32 + Sync,
    ) {
        let count = items.len();
        let shares = pool.worker_count().min(MOST_SHARES).min(count.div_ceil(grain));
        let starts: [usize; MOST_SHARES + 1] = std::array::from_fn(|share| share * count / shares);
        let first_ends: [usize; MOST_SHARES] = std::array::from_fn(|share| share * bin_count);
        self.bin_count = bin_count;
        self.bins.resize(count, 0);
        self.order.resize(count, 0);
        self.ends.resize(shares * bin_count, 0);

        // With a grain of 1, a chunk is one share.
        let lists = [Runs::new(&mut self.ends, &first_ends[..shares]), Runs::new(&mut self.bins, &starts[..shares])];
        pool.for_chunks(lists, 1, |share, [counts, bins]| {
            counts.fill(0);
            for (bin, item) in bins.iter_mut().zip(&items[starts[share]..]) {
                *bin = bin_of(item);
                counts[*bin as usize] += 1;
            }
        });
        let mut placed = 0;
        for bin in 0..bin_count {
            for share in 0..shares {
                placed += std::mem::replace(&mut self.ends[share * bin_count + bin], placed);
            }
        }
        let mut order = Shared::new(&mut self.order);
        // SAFETY: the sums above give each share as many places for a bin as it counted, which no other share has.
        let order = unsafe { Disjoint::new(&mut order) };
        pool.for_chunks((Runs::new(&mut self.ends, &first_ends[..shares]), order), 1, |share, (ends, mut order)| {
            for (index, &bin) in (starts[share] as u32..).zip(&self.bins[starts[share]..starts[share + 1]]) {
                order[ends[bin as usize]] = index;
                ends[bin as usize] += 1;
            }
        });
    }

    /// Where a bin starts in `order`. The one after the last starts at the end.
    pub fn start_of(&self, bin: usize) -> usize {
        bin.checked_sub(1).map_or(0, |before| self.ends[self.ends.len() - self.bin_count + before] as usize)
    }
}
