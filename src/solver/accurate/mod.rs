//! The accurate path of the default solver, for the islands that `choice` sends here. `docs/solvers.md` explains it.

mod bounce;
mod newton;
mod targets;

use super::method::Outcome;
use super::schedule::Softness;
use super::{Schedule, Solver};
use crate::api::REPORT_ISLANDS;
use crate::graph::ClusterPlan;
use crate::math::Real;
use crate::simd::Pack;
use crate::solver::records::Records;
use crate::state::JointRecord;
use newton::Newton;

/// An island of more bodies than this takes half the substeps, which a solve this tight can afford.
const SMALL_ISLAND: usize = 12;
/// A chain takes more substeps, up to this many times the usual, so that no link turns by more radians than this in
/// one. A whip's energy is in such links.
const MOST_REFINEMENT: u32 = 4;
const LARGEST_TURN: f32 = 0.06;
/// The most factorizations that a step may take for each of its substeps.
const MOST_FACTORIZATIONS: u32 = 10;

pub(super) use newton::LEAST_ALLOWANCE;

#[derive(Default)]
pub(super) struct Accurate {
    newton: Newton,
    hurried: Vec<f64>,
    kept_velocities: Vec<Pack>,
}

/// The schedule of a cluster that is one accurate island: its own substeps, and no softness.
pub(super) fn schedule_for(state: &Records, plan: ClusterPlan, schedule: &Schedule) -> Option<Schedule> {
    let island = plan.islands.first().filter(|island| island.is_accurate)?;
    let mut substeps = if plan.movers.len() > SMALL_ISLAND { schedule.substeps.div_ceil(2) } else { schedule.substeps };
    let contacts: usize = plan.contacts.iter().map(|batch| batch.items().len()).sum();
    // More substeps cost more where there are contacts, and do nothing for them.
    let largest_turn = LARGEST_TURN * if 8 * contacts < island.constraints as usize { 1.0 } else { 2.0 };
    let joints = plan.joints.iter().flat_map(|batch| batch.items()).map(|&joint| &state.joints[joint]);
    let turn = schedule.step * joints.map(|joint| swing_speed(state, joint)).fold(0.0, f32::at_least);
    let most = (MOST_REFINEMENT * schedule.substeps).min(island.allowance / LEAST_ALLOWANCE);
    while turn > largest_turn * substeps as f32 && 2 * substeps <= most {
        substeps *= 2;
    }
    let substep = schedule.step / substeps as f32;
    let rigid = |soft: Softness| Softness { rate: soft.rate.at_most(0.5 / substep), ..Softness::RIGID };
    Some(Schedule {
        substeps,
        substep,
        contact: rigid(schedule.contact),
        joint: rigid(schedule.joint),
        ..schedule.clone()
    })
}

/// How fast a joint's levers turn, in rad/s. One that is short for its body, as on a wheel, counts for less.
fn swing_speed(state: &Records, joint: &JointRecord) -> f32 {
    let speed = |side: usize| {
        let body = &state.bodies[joint.bodies[side]];
        let mover = &state.movers[body.moving_part()];
        let lever = body.pose.rotation.rotate(joint.frames[side].position - mover.inertia.centre);
        mover.velocity.angular.cross(lever).length() * lever.length().at_least(0.5 * mover.reach).inverse_or_zero()
    };
    speed(0).at_least(speed(1))
}

impl Solver {
    /// The substeps of a cluster that is one accurate island.
    pub(super) fn accurate_substeps(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let island = &plan.islands[0];
        let (links, push_out_speed) = (0..island.constraints as usize, schedule.world.max_push_out_speed.into());
        let mut unspent = island.allowance.min(MOST_FACTORIZATIONS * schedule.substeps);
        self.readout.list_sources(plan);
        for left in (1..=schedule.substeps).rev() {
            self.begin_substep(schedule);
            self.read_island(links.clone(), plan, schedule);
            let is_deep =
                targets::add_corrections(&mut self.readout.problem, push_out_speed, &mut self.accurate.hurried);
            let allowance = unspent - (left - 1) * LEAST_ALLOWANCE;
            let mut outcome =
                self.accurate.newton.solve(&mut self.readout.problem, &self.accurate.hurried, allowance, schedule.simd);
            self.write_island(links.clone(), plan);
            let is_deep = is_deep && outcome.factorizations + LEAST_ALLOWANCE <= allowance;
            if is_deep {
                self.accurate.kept_velocities.clone_from(&self.bodies.velocities);
                targets::add_push_out(&mut self.readout.problem, push_out_speed);
                let (problem, allowance) = (&mut self.readout.problem, allowance - outcome.factorizations);
                outcome.factorizations += self
                    .accurate
                    .newton
                    .solve(problem, &self.accurate.hurried, allowance, schedule.simd)
                    .factorizations;
                self.write_velocities(plan.rows_of(0));
            }
            self.bodies.advance(schedule);
            if is_deep {
                std::mem::swap(&mut self.bodies.velocities, &mut self.accurate.kept_velocities);
            }
            unspent -= outcome.factorizations;
            self.log_accurate(outcome, island.work, schedule);
        }
    }

    fn log_accurate(
        &mut self,
        newton::Outcome { factorizations, has_converged }: newton::Outcome,
        work: u64,
        schedule: &Schedule,
    ) {
        if schedule.report_level >= REPORT_ISLANDS {
            let residual = self.methods.residual(&self.readout.problem);
            self.log.trace.start(schedule.report_level);
            if self.log.trace.pause() {
                self.log.follow(0);
                self.log.trace.push(residual);
            }
            self.log.trace.finish_substep();
            self.log.add(
                0,
                Outcome { iterations: factorizations, factorizations, over_budget: !has_converged, residual },
                schedule,
            );
            if let Some(report) = self.log.island(0) {
                report.accurate_work = report.accurate_work.saturating_add((u64::from(factorizations) * work) as u32);
            }
        }
    }
}
