//! The default solver's one rule for effort. `docs/effort.md` explains it.
//!
//! Constraints are springs, and an island's *error* is their give over the give that would show. Each *level* doubles
//! their stiffness, by taking √2 times the substeps. `error` measures it, `judge` finds the level that an island needs,
//! and `choose` finds the cheapest way to give it that: more substeps, exact trees of joints, or a direct solve.

mod choose;
mod error;
mod judge;

pub(crate) use choose::{Chooser, MOST_DIRECT_CONSTRAINTS};
pub(super) use error::{Give, HORIZON};
pub(super) use judge::Judge;

/// Iterations stop at 32 times the substeps. Higher levels only say how badly an island needs a direct solve.
const MOST_ITERATED_LEVEL: u8 = 10;
pub(crate) const MOST_LEVEL: u8 = 24;

/// Odd levels take 1.5 for √2, which keeps the usual numbers whole.
pub(super) fn substeps_at(level: u8, base: u32) -> u32 {
    ((base << (level / 2)) * (2 + u32::from(level % 2))).div_ceil(2)
}
