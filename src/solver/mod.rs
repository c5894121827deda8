//! Turns contacts and joints into velocities, and velocities into poses, one cluster at a time.

mod assembly;
mod bodies;
mod clusters;
mod contact;
mod crowding;
mod direct;
mod effort;
mod guard;
mod integration;
mod joint;
mod measure;
mod method;
mod pace;
#[allow(unsafe_code)]
mod parallel;
mod problem;
mod readout;
mod records;
mod rule;
mod schedule;
mod sides;
mod substeps;

pub(crate) use clusters::Solvers;
pub(crate) use effort::{Chooser, MOST_DIRECT_CONSTRAINTS, MOST_LEVEL};
pub(crate) use joint::measure_axis;
pub(crate) use method::Budget;
pub(crate) use pace::Pace;
pub(crate) use schedule::Schedule;

use crate::api::{CACHE_OFF, PARAM_CACHE, SOLVER_AUTO};
use crate::graph::{ClusterPlan, Direct};
use crate::solver::records::Records;
use crate::state::Locks;
use bodies::Bodies;
use clusters::Attempt;
use contact::Contacts;
use effort::Judge;
use joint::Joints;
use measure::Log;
use method::Methods;
use readout::Readout;

/// The scratch memory in which a cluster is solved. Nothing in it outlasts a step.
#[derive(Default)]
pub(crate) struct Solver {
    bodies: Bodies,
    fusion: assembly::Fusion,
    contacts: Contacts,
    joints: Joints,
    readout: Readout,
    direct: direct::Scratch,
    guard: guard::Guard,
    judge: Judge,
    methods: Methods,
    /// What was measured of each cluster so far, for the caller to take.
    pub log: Log,
}

impl Solver {
    /// Moves a cluster's bodies through one step, but for the islands that it rejects.
    fn solve(&mut self, state: &mut Records, plan: ClusterPlan, base: &Schedule, attempt: Attempt) {
        self.fusion.fuse(state, plan, base);
        let effort = plan.islands[0].effort;
        let raised = effort.is_raised.then(|| match effort.direct {
            Direct::None if effort.locks == Locks::Exact => base.raised_to(effort.level).with_exact_locks(),
            Direct::None => base.raised_to(effort.level),
            _ => direct::schedule_for(state, plan, base),
        });
        let schedule = raised.as_ref().unwrap_or(base);
        self.bodies.load(state, plan, schedule);
        if schedule.params.solver != SOLVER_AUTO {
            self.methods.geometric_stiffness.add_inertia(state, plan, &mut self.bodies, schedule);
        }
        self.judge.begin(plan, self.bodies.velocities.len());
        if schedule.params.count(PARAM_CACHE) == CACHE_OFF {
            Contacts::forget_forces(state, plan.contacts);
        }
        self.contacts.prepare(state, plan.contacts, &self.fusion.repeats, &self.bodies, schedule);
        self.contacts.prepare_extras(state, &self.bodies, schedule);
        self.joints.prepare(state, plan.joints, &self.bodies, schedule);
        (self.direct.factorizations, self.direct.failures) = (0, 0);
        match (schedule.params.solver, effort.direct) {
            (SOLVER_AUTO, Direct::None) => self.iterate_substeps(plan, schedule),
            (SOLVER_AUTO, _) => self.direct_substeps(state, plan, schedule),
            _ => self.method_substeps(plan, schedule),
        }
        self.joints.finish(&self.bodies, schedule);
        self.judge_errors(plan, base, schedule, attempt.may_raise_effort());
        self.find_weld_loads(state, plan, schedule);
        self.joints.find_overloads(state, &mut self.judge, attempt, schedule);
        self.drop_rejected(state, plan);
        self.joints.store(state, schedule);
        self.contacts.store(state, plan.contacts, &self.bodies, schedule);
        self.log_errors(plan, schedule);
        self.log.drop_rejected(&self.judge.is_rejected);
        self.bodies.store(state, plan, &self.judge, schedule);
        self.fusion.unfuse(state, plan, &self.judge);
    }

    fn drop_rejected(&mut self, state: &Records, plan: ClusterPlan) {
        let Judge { island_of, demands, is_rejected, .. } = &self.judge;
        if is_rejected.contains(&true) {
            let islands = plan.islands.iter().zip(demands).zip(is_rejected).filter(|(_, is_rejected)| **is_rejected);
            state.mishaps.lock().rejected_islands.extend(islands.map(|((island, &demand), _)| (island.id, demand)));
            let is_dropped = |row: u32| is_rejected[island_of[row as usize] as usize];
            self.contacts.batches().iter_mut().for_each(|batch| batch.plan.drop_lanes(is_dropped));
            self.joints.batches.iter_mut().for_each(|batch| batch.plan.drop_lanes(is_dropped));
        }
    }
}
