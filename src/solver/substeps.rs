//! The default solver's ordinary path, a soft step: substeps of soft constraints, each with a warm start, biased
//! iterations, a move and relaxing iterations. It runs on the wide kernels.

use super::contact::Iteration;
use super::guard::GUARDED_LEVEL;
use super::integration::Integration;
use super::schedule::Softness;
use super::{Schedule, Solver};
use crate::graph::ClusterPlan;
use std::mem::{replace, take};

impl Solver {
    /// The steps are those of `docs/solvers.md`. To save a pass over the bodies, an `integration` waits for the next
    /// pass that is needed anyway.
    pub(super) fn iterate_substeps(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let (is_guarded, mut has_moved) = (plan.islands[0].effort.level >= GUARDED_LEVEL, false);
        if is_guarded {
            self.guard.begin(plan, &self.judge);
        }
        for substep in 0..schedule.substeps {
            let mut integration = Integration::Accelerate;
            // 1. Restitution.
            if self.contacts.can_bounce() {
                self.bodies.finish_warm_start(schedule);
                self.contacts.bounce(&mut self.bodies, schedule);
                has_moved = true;
            }
            // 2. Forces and the warm start.
            if is_guarded {
                self.guard.note_free_velocities(&self.bodies, schedule);
            }
            if !plan.joints.is_empty() {
                self.bodies.pass(replace(&mut integration, Integration::None), false, schedule);
                self.joints.refresh(&mut self.bodies, schedule, true);
            }
            // Later substeps add `Bodies::warm_start` with the forces.
            if substep == 0 && !plan.contacts.is_empty() {
                self.bodies.pass(replace(&mut integration, Integration::None), true, schedule);
                self.contacts.warm_start(&mut self.bodies, schedule);
            }
            if is_guarded {
                self.bodies.pass(replace(&mut integration, Integration::None), false, schedule);
                self.guard_warm_start(plan, schedule);
            }
            // 3. Biased iterations.
            for left in (0..schedule.iterations).rev() {
                let (updates_gaps, is_last) = (take(&mut has_moved), left + schedule.relax_iterations == 0);
                let iteration = Iteration { updates_gaps, is_last, ..Iteration::new(schedule.contact, schedule) };
                self.iterate(replace(&mut integration, Integration::None), plan, iteration, schedule);
            }
            if integration != Integration::None || schedule.has_trees {
                self.bodies.pass(integration, false, schedule);
            }
            // Trees come last, so that the move opens no joint.
            if schedule.has_trees {
                self.joints.solve_trees(&mut self.bodies, schedule);
            }
            self.log_iterations(plan, schedule, schedule.iterations);
            // 4. The move, and 5, relaxing.
            self.bodies.note_rotors(schedule);
            (integration, has_moved) = (Integration::Advance, true);
            for left in (0..schedule.relax_iterations).rev() {
                let (updates_gaps, is_last) = (take(&mut has_moved), left == 0);
                let iteration =
                    Iteration { updates_gaps, is_last, is_relaxing: true, ..Iteration::new(Softness::RIGID, schedule) };
                self.iterate(replace(&mut integration, Integration::None), plan, iteration, schedule);
            }
            if integration != Integration::None {
                self.bodies.pass(integration, false, schedule);
            }
            self.bodies.turn_rotors(schedule);
        }
    }

    /// First does the `integration` that is due. Contacts come last, since a body through the floor looks worse than a
    /// stretched joint.
    fn iterate(&mut self, mut integration: Integration, plan: ClusterPlan, iteration: Iteration, schedule: &Schedule) {
        if !plan.joints.is_empty() {
            self.bodies.pass(replace(&mut integration, Integration::None), false, schedule);
            match schedule.has_trees && iteration.is_relaxing && iteration.updates_gaps {
                true => self.joints.iterate_rows(&mut self.bodies, schedule),
                false => self.joints.iterate(&mut self.bodies, schedule),
            }
        }
        self.bodies.pass(integration, !plan.contacts.is_empty(), schedule);
        self.contacts.iterate(&mut self.bodies, iteration, schedule);
    }
}
