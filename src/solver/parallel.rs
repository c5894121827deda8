//! The three ways in which the solver's threads write the same arrays. `World::validate` checks the plan for what each
//! relies on, and a debug build checks every access.

use super::records::Records;
use super::{Schedule, Solver};
use crate::graph::Batch;
use crate::graph::colours::COLOURS;
use crate::jobs::{Disjoint, Fork, MOST_ROUNDS, Rounds, Slices};
use crate::simd::Visitor;

/// The batches in a block of work, and the bodies: a few microseconds' worth. Under a quarter of that takes less time than
/// handing it to another thread does.
pub(super) const BATCH_GRAIN: usize = 16;
pub(super) const BODY_GRAIN: usize = 256;
/// The same for work that only adds a row or two for each body.
pub(super) const ROW_GRAIN: usize = 512;
/// A colour of fewer batches takes one worker less time than a wait for the others does.
const LEAST_SHARED: usize = 8;

impl Schedule {
    /// Calls `work(solver, index, records)` for each of so many clusters, which may use its own records, and read those
    /// of bodies that are not dynamic.
    pub(super) fn each_cluster(
        &self,
        solvers: &mut [Solver],
        count: usize,
        records: &mut Records,
        work: impl Fn(&mut Solver, usize, &mut Records) + Sync,
    ) {
        // SAFETY: clusters share no dynamic body, manifold or joint. Kinematic ones, whose bodies the others read, are
        // solved in a later stage.
        let records = unsafe { Disjoint::new(records) };
        self.pool.for_chunks_with(solvers, (0..count, records), 1, |solver, _, _, (clusters, mut records)| {
            clusters.for_each(|index| work(solver, index, &mut records));
        });
    }

    /// Calls `work(first, chunk, views)` on chunks of a cluster's batches, of bodies or of constraints. It may write
    /// only what belongs to those: their records, and their rows in the arrays beside the batches.
    #[inline]
    pub(super) fn each_chunk<L: Slices, V: Fork>(
        &self,
        batches: L,
        grain: usize,
        views: &mut V,
        work: impl Fn(usize, L::Chunk, V) + Sync,
    ) {
        // SAFETY: a body or a constraint is in one batch.
        let views = unsafe { Disjoint::new(views) };
        self.pool.for_chunks((batches, views), grain, |first, (chunk, views)| work(first, chunk, views));
    }

    /// The same for a pass. Each worker takes the batches that it has in `by_colour`, which are in its cache.
    #[inline]
    pub(super) fn each<B: AsRef<Batch> + Send>(&self, batches: &mut [B], pass: impl Visitor<B> + Fork) {
        match self.seats_for(batches.len()) {
            1 => self.simd.pass(batches, pass),
            _ => self.share(&colours_of(batches), batches, false, pass),
        }
    }

    /// The same for batches that have yet to be given their plans.
    #[inline]
    pub(super) fn each_of<B: Send>(&self, plan: &[Batch], batches: &mut [B], pass: impl Visitor<B> + Fork) {
        match self.seats_for(batches.len()) {
            1 => self.simd.pass(batches, pass),
            _ => self.share(&colours_of(plan), batches, false, pass),
        }
    }

    /// Runs a pass that also writes the rows of each constraint's two bodies, a colour at a time.
    #[inline]
    pub(super) fn by_colour<B: AsRef<Batch> + Send>(&self, batches: &mut [B], pass: impl Visitor<B> + Fork) {
        if self.seats_for(batches.len()) > 1 {
            let rounds = colours_of(batches);
            if rounds.has_shares() {
                return self.share(&rounds, batches, true, pass);
            }
        }
        self.simd.pass(batches, pass);
    }

    #[inline]
    fn seats_for(&self, batches: usize) -> usize {
        (batches / BATCH_GRAIN).clamp(1, self.pool.worker_count())
    }

    #[inline]
    fn share<B: Send>(&self, rounds: &Rounds, batches: &mut [B], waits: bool, mut pass: impl Visitor<B> + Fork) {
        let seats = self.seats_for(batches.len());
        // SAFETY: a constraint is in one batch. Only a pass that waits writes the rows of bodies, and the batches of a
        // colour share no row but row 0, which is never written.
        let batches = (batches, unsafe { Disjoint::new(&mut pass) });
        self.pool
            .for_rounds(batches, (rounds, seats), waits, |first, chunk, pass| self.simd.pass_from(first, chunk, pass));
    }
}

/// A round for each.
fn colours_of(batches: &[impl AsRef<Batch>]) -> Rounds {
    const { assert!(2 * COLOURS <= MOST_ROUNDS) };
    let mut rounds = Rounds::default();
    while let Some(first) = batches.get(rounds.items()) {
        let count = first.as_ref().independent as usize;
        rounds.push(count, count < LEAST_SHARED);
    }
    rounds
}
