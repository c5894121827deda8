//! The three ways in which the solver's threads write the same arrays. `World::validate` checks the plan for what each
//! relies on, and a debug build checks every access.

use super::records::Records;
use super::{Schedule, Solver};
use crate::graph::Batch;
use crate::jobs::{Disjoint, Fork, Slices};
use crate::simd::Visitor;

/// The batches in a block of work, and the bodies: a few microseconds' worth. Under a quarter of that takes less time than
/// handing it to another thread does.
pub(super) const BATCH_GRAIN: usize = 16;
pub(super) const BODY_GRAIN: usize = 256;
/// The same for work that only adds a row or two for each body.
pub(super) const ROW_GRAIN: usize = 512;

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

    /// The same for a pass.
    #[inline]
    pub(super) fn each<B: Send>(&self, batches: &mut [B], mut pass: impl Visitor<B> + Fork) {
        let grain = self.pool.even_grain(batches.len(), BATCH_GRAIN);
        self.each_chunk(batches, grain, &mut pass, |first, chunk, pass| self.simd.pass_from(first, chunk, pass));
    }

    /// Runs a pass that also writes the rows of each constraint's two bodies, a colour at a time.
    #[inline]
    pub(super) fn by_colour<B: AsRef<Batch> + Send>(&self, batches: &mut [B], mut pass: impl Visitor<B> + Fork) {
        let mut first = 0;
        while let Some(batch) = batches.get(first) {
            let count = if self.pool.worker_count() == 1 { batches.len() } else { batch.as_ref().independent as usize };
            let end = batches.len().min(first + count);
            // SAFETY: the batches of a colour share no row but row 0, which is never written. A lone worker takes them
            // in order.
            let colour = (&mut batches[first..end], unsafe { Disjoint::new(&mut pass) });
            self.pool.for_chunks(colour, self.pool.even_grain(end - first, BATCH_GRAIN), |start, (chunk, pass)| {
                self.simd.pass_from(first + start, chunk, pass);
            });
            first = end;
        }
    }
}
