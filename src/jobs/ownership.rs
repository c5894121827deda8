//! What a debug build checks of the writes through a `Shared`. No check depends on timing, since an item belongs to
//! its block for the whole stage, whichever thread runs that.

use super::RwLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A power of two, and several times the items that a stage of the largest test uses.
const SLOTS: usize = 1 << 16;

/// The last claim on each address, by its hash. One that is pushed out is forgotten, so a fault can be missed but never
/// imagined. Its size is fixed because a step must not allocate.
static CLAIMS: [RwLock<Claim>; SLOTS] = [const { RwLock::new(Claim::NONE) }; SLOTS];

/// Leaves a number for each of its rounds.
pub(super) fn next_stage() -> u64 {
    static STAGES: AtomicU64 = AtomicU64::new(1);
    STAGES.fetch_add(super::MOST_ROUNDS as u64, Relaxed)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub stage: u64,
    pub block: usize,
}

struct Claim {
    address: usize,
    /// The first block that used it.
    owner: Owner,
    is_written: bool,
    is_used_by_others: bool,
}

impl Claim {
    const NONE: Self =
        Claim { address: 0, owner: Owner { stage: 0, block: 0 }, is_written: false, is_used_by_others: false };
}

impl Owner {
    /// Panics if the item is now both written and used by two blocks.
    #[inline(never)]
    pub fn claim(self, address: usize, access: Access, kind: &str, index: usize) {
        // Fibonacci hashing.
        let slot = (address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2());
        let mut claim = CLAIMS[slot as usize].write();
        if (claim.address, claim.owner.stage) != (address, self.stage) {
            *claim = Claim { address, owner: self, ..Claim::NONE };
        }
        claim.is_written |= access == Access::Write;
        claim.is_used_by_others |= claim.owner.block != self.block;
        assert!(!(claim.is_written && claim.is_used_by_others), "two blocks use {kind} {index}, and one writes it");
    }
}

/// The set of an array's items that views have written. It leaves out those past its length.
#[derive(Debug, Default)]
pub(crate) struct WriteLog(Vec<AtomicU64>);

impl WriteLog {
    #[inline]
    pub(super) fn note(&self, index: usize) {
        if let Some(word) = self.0.get(index / 64) {
            word.fetch_or(1 << (index % 64), Relaxed);
        }
    }

    /// Returns an item that was written but is not in `set`, and starts again with as many words as that has.
    pub fn take_one_outside(&mut self, set: &[u64]) -> Option<usize> {
        self.0.resize_with(set.len(), AtomicU64::default);
        let outside = self.0.iter_mut().zip(set).map(|(written, set)| std::mem::take(written.get_mut()) & !set);
        let outside = outside.enumerate().filter(|&(_, bits)| bits != 0).min();
        outside.map(|(word, bits)| 64 * word + bits.trailing_zeros() as usize)
    }
}

impl Clone for WriteLog {
    fn clone(&self) -> Self {
        WriteLog(self.0.iter().map(|word| word.load(Relaxed).into()).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::jobs::{Disjoint, Shared, Slices};
    use std::panic::{AssertUnwindSafe, catch_unwind};

    /// Whether a stage may make these uses, each of which is a block, an index and whether it writes.
    fn allows(uses: &[(usize, usize, bool)]) -> bool {
        let mut items = [0; 4];
        let mut view = Shared::new(&mut items);
        // SAFETY: the blocks run one after another.
        let stage = unsafe { Disjoint::new(&mut view) };
        let run = |&(block, index, writes): &(usize, usize, bool)| {
            // SAFETY: as above.
            let mut view = unsafe { Disjoint::chunk(&stage, block..block + 1, false) };
            if writes { view[index] += 1 } else { assert!(view[index] >= 0) }
        };
        catch_unwind(AssertUnwindSafe(|| uses.iter().for_each(run))).is_ok()
    }

    #[test]
    fn an_item_has_one_writer_or_many_readers() {
        assert!(allows(&[(0, 0, true), (0, 0, false), (1, 1, true), (0, 2, false), (1, 2, false)]));
        for uses in [
            &[(0, 3, true), (1, 3, true)][..],
            &[(0, 3, true), (1, 3, false)],
            &[(0, 3, false), (1, 3, true)],
            &[(0, 3, false), (1, 3, false), (0, 3, true)],
        ] {
            // A test on another thread may push the claim out, though hardly every time.
            assert!((0..8).any(|_| !allows(uses)), "{uses:?}");
        }
    }
}
