//! The substeps of a cluster that is solved on the wide kernels.

use super::contact::Sweep;
use super::schedule::Softness;
use super::{Schedule, Solver};
use crate::graph::ClusterPlan;

impl Solver {
    pub(super) fn sweep_substeps(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let mut has_moved = false;
        for substep in 0..schedule.substeps {
            self.bodies.accelerate(schedule);
            self.joints.refresh(&mut self.bodies, schedule, true);
            if substep == 0 && !self.contacts.batches().is_empty() {
                self.bodies.tracking_contacts(schedule, |bodies| self.contacts.warm_start(bodies, schedule));
            }
            for left in (0..schedule.iterations).rev() {
                let (measures, is_last) = (std::mem::take(&mut has_moved), left + schedule.relax_iterations == 0);
                self.sweep(Sweep { measures, is_last, ..Sweep::new(schedule.contact, schedule) }, schedule);
            }
            self.log_sweeps(plan, schedule, schedule.iterations);
            self.bodies.advance(schedule);
            has_moved = true;
            for left in (0..schedule.relax_iterations).rev() {
                let (measures, is_last) = (std::mem::take(&mut has_moved), left == 0);
                self.sweep(Sweep { measures, is_last, ..Sweep::new(Softness::RIGID, schedule) }, schedule);
            }
        }
    }

    /// Contacts come last, since a body through the floor looks worse than a stretched joint.
    fn sweep(&mut self, sweep: Sweep, schedule: &Schedule) {
        self.joints.sweep(&mut self.bodies, schedule);
        if !self.contacts.batches().is_empty() {
            self.bodies.tracking_contacts(schedule, |bodies| self.contacts.sweep(bodies, sweep, schedule));
        }
    }
}
