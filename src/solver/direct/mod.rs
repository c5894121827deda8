//! Solves an island, or only its joints, as rigid: by Newton's method on a sparse factorization, in `f64`.

mod newton;
mod targets;

use super::contact::Iteration;
use super::method::SolveResult;
use super::problem::Six;
use super::records::Records;
use super::schedule::Softness;
use super::{Schedule, Solver};
use crate::api::REPORT_ISLANDS;
use crate::graph::{ClusterPlan, Direct};
use crate::math::Real;
use crate::simd::Pack;
use crate::state::JointRecord;
use newton::Newton;

pub(super) use newton::LEAST_FACTORIZATIONS;

/// A rigid solve needs substeps only to follow what turns. It takes from half to this many times the usual number, so
/// that no link turns by more radians than this in one. A whip's energy is in such links.
const MOST_REFINEMENT: u32 = 4;
const LARGEST_TURN: f32 = 0.06;

#[derive(Default)]
pub(super) struct Scratch {
    newton: Newton,
    /// Those of this step so far.
    pub factorizations: u32,
    pub failures: u32,
    kept_velocities: Vec<Pack>,
    kicks: Vec<Six>,
    /// By row: the part of its target that follows a curve.
    curves: Vec<f64>,
    /// Whether every substep so far has followed them.
    is_on_curves: bool,
    measured: super::readout::Readout,
}

pub(super) fn schedule_for(state: &Records, plan: ClusterPlan, base: &Schedule) -> Schedule {
    let effort = plan.islands[0].effort;
    let mut schedule = base.raised_to(effort.level);
    let rigid =
        |soft: Softness, substep: f32| Softness { bias_rate: soft.bias_rate.at_most(0.5 / substep), ..Softness::RIGID };
    if effort.direct == Direct::All {
        let joints = plan.joints.iter().flat_map(|batch| batch.items()).map(|&joint| &state.joints[joint]);
        let turn = base.step * joints.map(|joint| swing_speed(state, joint)).fold(0.0, f32::at_least);
        let most = (MOST_REFINEMENT * base.substeps).min(effort.factorizations / LEAST_FACTORIZATIONS);
        schedule.substeps = base.substeps.div_ceil(2);
        while turn > LARGEST_TURN * schedule.substeps as f32 && 2 * schedule.substeps <= most {
            schedule.substeps *= 2;
        }
        schedule.substep = base.step / schedule.substeps as f32;
        schedule.contact = rigid(schedule.contact, schedule.substep);
    }
    let joint = rigid(schedule.joint, schedule.substep);
    Schedule { joint, locks: joint, ..schedule }
}

/// How fast a joint's levers turn, in rad/s. One that is short for its body, as on a wheel, counts for less.
fn swing_speed(state: &Records, joint: &JointRecord) -> f32 {
    let speed = |side: usize| {
        let body = &state.bodies[joint.bodies[side]];
        let motion = &state.motions[body.active_motion()];
        let lever = body.pose.rotation.rotate(joint.frames[side].position - motion.inertia.centre);
        motion.velocity.angular.cross(lever).length() * lever.length().at_least(0.5 * motion.reach).inverse_or_zero()
    };
    speed(0).at_least(speed(1))
}

impl Solver {
    /// The substeps of a cluster that is one island.
    pub(super) fn direct_substeps(&mut self, state: &Records, plan: ClusterPlan, schedule: &Schedule) {
        let effort = plan.islands[0].effort;
        let iterates_contacts = effort.direct == Direct::Joints;
        self.readout.list_island(state, plan, !iterates_contacts);
        self.direct.is_on_curves = true;
        for left in (0..schedule.substeps).rev() {
            self.contacts.bounce(&mut self.bodies, schedule);
            self.begin_substep(schedule);
            if iterates_contacts {
                self.contacts.warm_start(&mut self.bodies, schedule);
            }
            let outcome = self.solve_substep(effort.factorizations - left * LEAST_FACTORIZATIONS, schedule);
            self.write_velocities();
            if iterates_contacts {
                self.iterate_contacts(Iteration::new(schedule.contact, schedule), schedule.iterations, schedule);
                // Measuring reads the contacts out too, and the joints' problem is still in use.
                std::mem::swap(&mut self.readout, &mut self.direct.measured);
                self.log_iterations(plan, schedule, schedule.iterations);
                std::mem::swap(&mut self.readout, &mut self.direct.measured);
            } else {
                self.log_residual(outcome, schedule);
            }
            self.bodies.note_rotors(schedule);
            self.bodies.advance(schedule);
            if iterates_contacts {
                let iteration = Iteration { is_relaxing: true, ..Iteration::new(Softness::RIGID, schedule) };
                self.iterate_contacts(iteration, schedule.relax_iterations, schedule);
            }
            self.bodies.turn_rotors(schedule);
            self.write_impulses();
            self.contacts.count_impulses();
        }
        self.remove_errors(effort.factorizations - self.direct.factorizations, schedule);
        if let Some(report) = self.log.island(0) {
            report.factorizations = self.direct.factorizations;
            report.accurate_work =
                report.factorizations.saturating_mul(effort.factorization_work).saturating_add(effort.iterated_work);
            report.has_converged &= u32::from(self.direct.failures == 0);
        }
    }

    /// Returns its factorizations. With those of the step so far, they are at most `allowance`.
    fn solve_substep(&mut self, allowance: u32, schedule: &Schedule) -> u32 {
        let before = self.direct.factorizations;
        self.read_listed(schedule);
        targets::follow_curves(&mut self.readout.problem, &mut self.direct.curves);
        self.solve_problem(0.0, allowance - before, schedule);
        // An old error passes for curvature. In a loop that is nearly locked, closing it at once takes a great speed,
        // so it is left to `remove_errors`.
        let left = allowance - self.direct.factorizations;
        if left >= LEAST_FACTORIZATIONS && self.direct.newton.is_pumped_by(&self.readout.problem, &self.direct.curves) {
            self.direct.is_on_curves = false;
            self.read_listed(schedule);
            self.solve_problem(0.0, left, schedule);
            // The vast loads in such a loop give its links inertia, and with that the energy of a spin that they kept.
            let left = allowance - self.direct.factorizations;
            if left >= LEAST_FACTORIZATIONS && self.direct.newton.is_pumped(&self.readout.problem) {
                self.read_listed(schedule);
                self.readout.problem.bodies.iter_mut().for_each(|body| body.velocity[3..].fill(0.0));
                self.solve_problem(0.0, left, schedule);
            }
        }
        self.direct.factorizations - before
    }

    fn solve_problem(&mut self, tolerance: f64, allowance: u32, schedule: &Schedule) {
        let outcome = self.direct.newton.solve(&mut self.readout.problem, tolerance, allowance, schedule.simd);
        self.direct.factorizations += outcome.factorizations;
        self.direct.failures += u32::from(!outcome.has_converged);
    }

    /// The joints are one block of a Gauss-Seidel iteration. They answer the contacts with the factors that they have.
    fn iterate_contacts(&mut self, iteration: Iteration, count: u32, schedule: &Schedule) {
        for done in 0..count {
            self.contacts.iterate(&mut self.bodies, Iteration { updates_gaps: done == 0, ..iteration }, schedule);
            self.readout.find_disturbances(&self.bodies, &mut self.direct.kicks);
            self.direct.newton.adjust(&mut self.readout.problem, &self.direct.kicks, schedule.simd);
            self.write_velocities();
        }
    }

    /// Moves the bodies out of overlaps and closes their joints, with no friction and no change in velocity. So an
    /// error neither throws a body nor jams it.
    fn remove_errors(&mut self, allowance: u32, schedule: &Schedule) {
        // The joints' rows are as the last substep began, and a correction must start from where it ended.
        self.begin_instant(schedule);
        self.read_listed(schedule);
        let most_shift = schedule.world.max_push_out_speed * schedule.step;
        let Some(tolerance) =
            targets::aim_at_errors(&mut self.readout.problem, most_shift.into(), self.direct.is_on_curves)
        else {
            return;
        };
        if allowance < LEAST_FACTORIZATIONS {
            return;
        }
        self.solve_problem(tolerance, allowance, schedule);
        targets::limit_turns(&mut self.readout.problem);
        self.direct.kept_velocities.clone_from(&self.bodies.velocities);
        self.bodies.velocities.fill(Pack::ZERO);
        self.write_velocities();
        self.bodies.advance(schedule);
        std::mem::swap(&mut self.bodies.velocities, &mut self.direct.kept_velocities);
    }

    fn log_residual(&mut self, iterations: u32, schedule: &Schedule) {
        if schedule.report_level >= REPORT_ISLANDS {
            let residual = self.methods.residual(&self.readout.problem);
            self.log.trace.start(schedule.report_level);
            if self.log.trace.pause() {
                self.log.follow(0);
                self.log.trace.push(residual);
            }
            self.log.trace.finish_substep();
            self.log.add(0, SolveResult { iterations, residual, ..SolveResult::default() }, schedule);
        }
    }
}
