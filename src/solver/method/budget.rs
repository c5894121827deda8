//! Shares a step's work among its islands, by their sizes alone, so that no island waits on another.

use crate::api::{PARAM_SUBSTEPS, PARAM_WORK_BUDGET, Params, SOLVER_FISCHER_NEWTON, SOLVER_PGS_SM};
use crate::graph::Island;

/// The row updates, for each manifold or joint, of reading an island out and taking one exact step.
const LEAST_WORK: u64 = 200;
/// What reading an island out and writing it back takes of that.
const READOUT_WORK: u64 = 40;

/// Half is shared equally, so that debris cannot starve a small machine, and half by size.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    per_island: u64,
    per_constraint: u64,
}

impl Budget {
    pub fn new(params: &Params, islands: &[Island]) -> Self {
        if !matches!(params.solver, SOLVER_PGS_SM | SOLVER_FISCHER_NEWTON) {
            return Budget::default();
        }
        let half = u64::from(params.count(PARAM_WORK_BUDGET) / params.count(PARAM_SUBSTEPS) / 2);
        let count = islands.iter().filter(|island| island.constraints > 0).count() as u64;
        let constraints: u64 = islands.iter().map(|island| u64::from(island.constraints)).sum();
        Budget { per_island: half / count.max(1), per_constraint: half / constraints.max(1) }
    }

    /// The row updates that an island may spend in a substep, or `None` if they are too few to be of use.
    pub(super) fn share(&self, island: &Island) -> Option<u64> {
        let constraints = u64::from(island.constraints);
        let share = self.per_island + self.per_constraint * constraints;
        (share >= LEAST_WORK * constraints).then(|| share - READOUT_WORK * constraints)
    }
}
