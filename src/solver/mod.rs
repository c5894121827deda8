//! Turns contacts and joints into velocities, and velocities into poses, one cluster at a time.

mod accurate;
mod bodies;
mod choice;
mod contact;
mod gyroscope;
mod joint;
mod measure;
mod method;
mod motion;
mod parallel;
mod problem;
mod readout;
mod records;
mod rule;
mod schedule;
mod sides;
mod substeps;

pub(crate) use choice::Chooser;
pub(crate) use joint::measure_axis;
pub(crate) use method::Budget;
pub(crate) use parallel::Solvers;
pub(crate) use schedule::Schedule;

use crate::api::{CACHE_OFF, PARAM_CACHE, SOLVER_AUTO};
use crate::graph::ClusterPlan;
use crate::solver::records::Records;
use accurate::Accurate;
use bodies::Bodies;
use contact::Contacts;
use joint::Joints;
use measure::Log;
use method::Methods;
use readout::Readout;

/// The scratch memory in which a cluster is solved. Nothing in it outlasts a step.
#[derive(Default)]
pub(crate) struct Solver {
    bodies: Bodies,
    contacts: Contacts,
    joints: Joints,
    readout: Readout,
    accurate: Accurate,
    methods: Methods,
    /// What was measured of each cluster so far, for the caller to take.
    pub log: Log,
}

impl Solver {
    /// Moves a cluster's bodies through one step.
    fn solve(&mut self, state: &mut Records, plan: ClusterPlan, schedule: &Schedule) {
        let accurate = accurate::schedule_for(state, plan, schedule);
        let schedule = accurate.as_ref().unwrap_or(schedule);
        self.bodies.load(state, plan, schedule);
        if schedule.params.solver != SOLVER_AUTO {
            self.methods.geometric_stiffness.add_inertia(state, plan, &mut self.bodies, schedule);
        }
        if schedule.params.count(PARAM_CACHE) == CACHE_OFF {
            Contacts::forget_forces(state, plan.contacts);
        }
        self.contacts.prepare(state, plan.contacts, &self.bodies, schedule);
        self.contacts.prepare_extras(state, &self.bodies, schedule);
        self.joints.prepare(state, plan.joints, &self.bodies, schedule);
        match schedule.params.solver {
            SOLVER_AUTO if plan.islands[0].is_accurate => self.accurate_substeps(state, plan, schedule),
            SOLVER_AUTO => self.sweep_substeps(plan, schedule),
            _ => self.method_substeps(plan, schedule),
        }
        self.joints.store(state, &self.bodies, schedule);
        self.contacts.store(state, plan.contacts, &self.bodies, schedule);
        self.log_errors(plan, schedule);
        match accurate {
            Some(_) => self.accurate_bounce(state, plan, schedule),
            None => _ = self.contacts.bounce(state, &mut self.bodies, schedule),
        }
        self.bodies.store(state, plan, schedule);
    }
}
