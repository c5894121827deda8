//! The report of the last step.

use super::World;
use crate::api::*;
use crate::error::Result;
use crate::graph::{Island, Plan};
use crate::jobs::Instant;
use crate::math::Real;
use crate::state::State;

/// It is no part of the simulation's state: no level changes any result.
#[derive(Clone, Default)]
pub(super) struct Report {
    pub level: u32,
    step: StepReport,
    islands: Vec<IslandReport>,
    iterations: Vec<IterationReport>,
    /// When the step began, and when its last stage ended. The clock is not read while the report is off.
    clock: Option<[Instant; 2]>,
}

impl Report {
    pub fn begin(&mut self) {
        self.step = StepReport::default();
        self.islands.clear();
        self.iterations.clear();
        self.clock = (self.level != REPORT_OFF).then(|| [Instant::now(); 2]);
    }

    /// Unlike `clone_from`, it uses its memory again.
    pub fn copy_from(&mut self, other: &Report) {
        (self.level, self.step) = (other.level, other.step);
        self.islands.clone_from(&other.islands);
        self.iterations.clone_from(&other.iterations);
    }

    /// Charges a stage with the time since the one before ended.
    pub fn end_stage(&mut self, stage: fn(&mut StepReport) -> &mut f32) {
        if let Some([_, last]) = &mut self.clock {
            let now = Instant::now();
            *stage(&mut self.step) += (now - std::mem::replace(last, now)).as_secs_f32();
        }
    }

    pub fn count(&mut self, state: &State, plan: &Plan) {
        if self.level != REPORT_OFF {
            let step = &mut self.step;
            (step.awake_bodies, step.islands) = (state.awake.len() as u32, plan.islands.len() as u32);
            (step.pairs, step.joints) = (state.active_pairs.len() as u32, plan.graph.joints.len() as u32);
            let count = |is_counted: fn(&&Island) -> bool| plan.graph.islands.iter().filter(is_counted).count() as u32;
            step.accurate_islands = count(|island| island.effort.is_raised);
            if self.level < REPORT_ISLANDS {
                step.over_budget_islands = count(|island| island.effort.is_over_budget);
            }
            step.manifolds = state.contacts.len() as u32;
            step.contact_points = state.contacts.iter().map(|contact| u32::from(contact.count)).sum();
        }
    }

    /// Takes what a solver has logged.
    pub fn collect(&mut self, islands: &mut Vec<IslandReport>, iterations: &mut Vec<IterationReport>) {
        self.islands.append(islands);
        self.iterations.append(iterations);
    }

    pub fn finish(&mut self, shared_seconds: f32) {
        let step = &mut self.step;
        step.shared_seconds = shared_seconds;
        for island in &self.islands {
            step.iterations = step.iterations.max(island.iterations);
            step.factorizations += island.factorizations;
            step.unconverged_islands += 1 - island.has_converged;
            step.over_budget_islands += island.is_over_budget;
            step.residual = step.residual.at_least(island.residual);
            step.penetration = step.penetration.at_least(island.penetration);
            step.joint_distance = step.joint_distance.at_least(island.joint_distance);
            step.joint_angle = step.joint_angle.at_least(island.joint_angle);
        }
        step.step_seconds = self.clock.map_or(0.0, |[start, _]| start.elapsed().as_secs_f32());
    }
}

impl World {
    /// A `REPORT_*` constant.
    pub fn report_level(&self) -> u32 {
        self.report.level
    }

    /// Picks what the coming steps measure, by a `REPORT_*` constant. It changes no result.
    pub fn set_report_level(&mut self, level: u32) -> Result<()> {
        self.report.level = check::constant("level", level, REPORT_ITERATIONS + 1, "DOLMEN_REPORT_")?;
        Ok(())
    }

    /// The last step as a whole.
    pub fn step_report(&self) -> StepReport {
        self.report.step
    }

    /// Each island of the last step, from `REPORT_ISLANDS` on.
    pub fn island_reports(&self) -> &[IslandReport] {
        &self.report.islands
    }

    /// The iterations of the last step, at `REPORT_ITERATIONS`. Each island's are in order, mixed with the others'.
    pub fn iteration_reports(&self) -> &[IterationReport] {
        &self.report.iterations
    }
}
