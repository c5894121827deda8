//! Solves every cluster of a plan, and then again the islands that were rejected. Threads take small clusters whole,
//! and share a large one batch by batch.

use super::records::{Mishaps, Records};
use super::{Chooser, Schedule, Solver};
use crate::api::REPORT_ISLANDS;
use crate::graph::{Assemblies, ClusterPlan, Graph, Layout, Plan};
use crate::jobs::{Mutex, ThreadPool};
use crate::state::{Locks, State};
use std::mem::take;
use std::ops::Range;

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
        plan.have_demands_changed = take(&mut self.mishaps.get_mut().has_demand_changed);
        &mut self.solvers[0]
    }

    /// Gives the rejected islands their new levels, and takes out the joints that break.
    fn revise(&mut self, state: &mut State, graph: &mut Graph, pool: &ThreadPool) {
        let Mishaps { rejected_islands, breaking_joints, overloaded_joints, .. } = self.mishaps.get_mut();
        rejected_islands.sort_unstable_by_key(|&(id, _)| id);
        self.ids.clear();
        for (id, demand) in rejected_islands.drain(..) {
            self.ids.push(id);
            let island = &mut graph.islands[id as usize];
            island.urgent_levels = Locks::ALL.map(|locks| demand.level(locks));
            island.demand.is_slipping |= demand.is_slipping;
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
        // Reports are kept in order.
        let workers = if schedule.report_level < REPORT_ISLANDS { schedule.pool.worker_count() } else { 1 };
        let sizes = clusters.iter().take_while(|_| workers > 1).map(|cluster| layout.of(cluster).size());
        // One that is half as much again as a worker's share would keep the others waiting.
        let share = sizes.filter(|&size| size < LARGE_CLUSTER).sum::<usize>() / workers;
        let least_shared = (share + share / 2).clamp(LARGE_CLUSTER / 2, LARGE_CLUSTER);
        let runs_on_one_worker = |cluster: ClusterPlan| workers > 1 && cluster.size() < least_shared;
        if workers > 1 {
            let mut records = Records::new(state, assemblies, &self.mishaps);
            let alone = Schedule { pool: ThreadPool::default(), ..schedule.clone() };
            schedule.each_cluster(&mut self.solvers, clusters.len(), &mut records, |solver, index, records| {
                let cluster = layout.of(&clusters[index]);
                if runs_on_one_worker(cluster) {
                    solver.solve(records, cluster, &alone, attempt);
                }
            });
        }
        let solver = &mut self.solvers[0];
        for cluster in clusters.iter().map(|cluster| layout.of(cluster)).filter(|&cluster| !runs_on_one_worker(cluster))
        {
            solver.begin_log(state, cluster, schedule);
            solver.solve(&mut Records::new(state, assemblies, &self.mishaps), cluster, schedule, attempt);
        }
    }

    /// For the caller to empty.
    pub fn mishaps(&mut self) -> &mut Mishaps {
        self.mishaps.get_mut()
    }
}
