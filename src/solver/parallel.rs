//! How solving is shared among threads: small clusters whole, and a large one batch by batch.

use super::records::{Mishaps, Records};
use super::{Chooser, Schedule, Solver};
use crate::api::REPORT_ISLANDS;
use crate::graph::{Assemblies, Batch, ClusterPlan, Graph, Layout, Plan};
use crate::jobs::Mutex;
use crate::jobs::ThreadPool;
use crate::simd::Pass;
use crate::state::State;
use std::mem::take;
use std::ops::Range;

/// The batches in a block of work, and the bodies: a few microseconds' worth.
pub(super) const BATCH_GRAIN: usize = 16;
pub(super) const BODY_GRAIN: usize = 256;
/// Fewer batches take less time than handing them to another thread does.
const LEAST_BATCHES: usize = 4;
/// The same for work that only adds a row or two for each body.
pub(super) const ROW_GRAIN: usize = 512;
/// A cluster of this size has colours of several blocks.
const LARGE_CLUSTER: usize = 4096;

/// How many times an island has been solved in this step already.
#[derive(Clone, Copy)]
pub(super) struct Attempt(u32);

impl Attempt {
    /// Each rise at least quadruples the stiffness, and each is greater than the last.
    const RISES: u32 = 3;
    /// After these, a chain of breaks goes on in the next step.
    const LAST: u32 = 8;

    pub fn may_raise_effort(self) -> bool {
        self.0 < Self::RISES
    }

    pub fn is_last(self) -> bool {
        self.0 == Self::LAST
    }

    pub fn is_last_but_one(self) -> bool {
        self.0 + 1 == Self::LAST
    }
}

#[derive(Default)]
pub(crate) struct Solvers {
    /// One for each worker of the thread pool.
    solvers: Vec<Solver>,
    mishaps: Mutex<Mishaps>,
    /// The islands that are solved again, and their ids.
    again: Layout,
    ids: Vec<u32>,
}

impl Solvers {
    /// Moves every awake body through one step. Returns the solver whose log has what was measured.
    pub fn solve(
        &mut self,
        state: &mut State,
        plan: &mut Plan,
        chooser: &mut Chooser,
        schedule: &Schedule,
    ) -> &mut Solver {
        schedule.pool.grow_scratch(&mut self.solvers, Solver::default);
        Records::announce(state, plan);
        // Kinematic bodies move last, since the joints on them read their poses.
        let (dynamic, kinematic) =
            plan.clusters.split_at(plan.clusters.partition_point(|cluster| !plan.of(cluster).islands[0].is_kinematic));
        let (dynamic, kinematic) = (0..dynamic.len(), dynamic.len()..dynamic.len() + kinematic.len());
        self.solve_clusters(state, (plan, &plan.graph.assemblies), dynamic, schedule, Attempt(0));
        let mut again = take(&mut self.again);
        for attempt in (1..=Attempt::LAST).map(Attempt) {
            if self.mishaps.get_mut().rejected_islands.is_empty() {
                break;
            }
            self.revise(state, &mut plan.graph, &schedule.pool);
            chooser.choose_again(&mut plan.graph, &self.ids, schedule);
            again.select(state, &plan.graph, &self.ids, &schedule.pool);
            self.solve_clusters(state, (&again, &plan.graph.assemblies), 0..again.clusters.len(), schedule, attempt);
            state.contacts_changed = true;
        }
        self.again = again;
        self.solve_clusters(state, (plan, &plan.graph.assemblies), kinematic, schedule, Attempt(Attempt::LAST));
        state.contacts_changed |= take(&mut self.mishaps.get_mut().has_demand_changed);
        &mut self.solvers[0]
    }

    /// Gives the rejected islands their new levels, and takes out the joints that break.
    fn revise(&mut self, state: &mut State, graph: &mut Graph, pool: &ThreadPool) {
        let Mishaps { rejected_islands, breaking_joints, overloaded_joints, .. } = self.mishaps.get_mut();
        rejected_islands.sort_unstable_by_key(|&(id, _)| id);
        self.ids.clear();
        for (id, demand) in rejected_islands.drain(..) {
            self.ids.push(id);
            graph.islands[id as usize].urgent_level = demand.level();
        }
        if breaking_joints.is_empty() {
            return;
        }
        breaking_joints.sort_unstable_by_key(|&(joint, _)| joint);
        for (joint, reaction) in breaking_joints.drain(..) {
            super::joint::pass_on(state, joint, reaction);
            overloaded_joints.push(joint);
        }
        overloaded_joints.sort_unstable();
        graph.drop_joints(state, overloaded_joints, pool);
    }

    fn solve_clusters(
        &mut self,
        state: &mut State,
        (layout, assemblies): (&Layout, &Assemblies),
        clusters: Range<usize>,
        schedule: &Schedule,
        attempt: Attempt,
    ) {
        let clusters = &layout.clusters[clusters];
        let is_shared_out = |cluster: ClusterPlan| {
            // Reports are kept in order.
            schedule.pool.worker_count() > 1 && schedule.report_level < REPORT_ISLANDS && cluster.size() < LARGE_CLUSTER
        };
        if schedule.pool.worker_count() > 1 {
            let (records, alone) = (
                Records::new(state, assemblies, &self.mishaps),
                Schedule { pool: ThreadPool::default(), ..schedule.clone() },
            );
            schedule.pool.for_ranges_with(&mut self.solvers, clusters.len(), 1, |solver, _, range| {
                let clusters = clusters[range].iter().map(|cluster| layout.of(cluster));
                for cluster in clusters.filter(|&cluster| is_shared_out(cluster)) {
                    solver.solve(&mut { records }, cluster, &alone, attempt);
                }
            });
        }
        let solver = &mut self.solvers[0];
        for cluster in clusters.iter().map(|cluster| layout.of(cluster)).filter(|&cluster| !is_shared_out(cluster)) {
            solver.begin_log(state, cluster, schedule);
            solver.solve(&mut Records::new(state, assemblies, &self.mishaps), cluster, schedule, attempt);
        }
    }

    /// For the caller to empty.
    pub fn mishaps(&mut self) -> &mut Mishaps {
        self.mishaps.get_mut()
    }
}

impl Schedule {
    /// Runs a pass whose batches do not depend on each other.
    #[inline]
    pub(super) fn each<B: Send>(&self, batches: &mut [B], pass: impl Pass<B> + Copy + Sync) {
        self.each_from(0, batches, pass);
    }

    /// Runs a pass that writes its bodies' velocities, a colour at a time.
    #[inline]
    pub(super) fn by_colour<B: AsRef<Batch> + Send>(&self, batches: &mut [B], pass: impl Pass<B> + Copy + Sync) {
        let mut first = 0;
        while let Some(batch) = batches.get(first) {
            let count = if self.pool.worker_count() == 1 { batches.len() } else { batch.as_ref().independent as usize };
            let end = batches.len().min(first + count);
            self.each_from(first, &mut batches[first..end], pass);
            first = end;
        }
    }

    #[inline]
    fn each_from<B: Send>(&self, first: usize, batches: &mut [B], pass: impl Pass<B> + Copy + Sync) {
        let grain = self.pool.grain(batches.len(), BATCH_GRAIN).max(LEAST_BATCHES);
        self.pool.for_chunks(batches, grain, |start, chunk| self.simd.pass_from(first + start, chunk, pass));
    }
}
