//! Turns contacts and joints into velocities, and velocities into poses, one cluster at a time.

mod bodies;
mod contact;
mod gyroscope;
mod joint;
mod method;
mod problem;
mod readout;
mod schedule;
mod sides;
mod substeps;

pub(crate) use joint::twist_angle;
pub(crate) use schedule::Schedule;

use crate::graph::ClusterPlan;
use crate::state::State;
use bodies::Bodies;
use contact::Contacts;
use joint::Joints;
use readout::Readout;

/// The scratch memory in which a cluster is solved. Nothing in it outlasts a step.
#[derive(Default)]
pub(crate) struct Solver {
    bodies: Bodies,
    contacts: Contacts,
    joints: Joints,
    readout: Readout,
}

impl Solver {
    /// Moves a cluster's bodies through one step. Those whose result was unusable keep their pose, and are
    /// added to `failed`.
    pub fn solve(&mut self, state: &mut State, plan: ClusterPlan, schedule: &Schedule, failed: &mut Vec<u32>) {
        self.bodies.load(state, plan, schedule);
        self.contacts.prepare(state, plan.contacts, &self.bodies, schedule);
        self.joints.prepare(state, plan.joints, &self.bodies, schedule);
        self.sweep_substeps(schedule);
        self.joints.store(state, schedule);
        self.contacts.store(state, &self.bodies, schedule);
        self.contacts.bounce(&mut self.bodies, schedule);
        self.bodies.store(state, plan.movers, schedule, failed);
    }
}
