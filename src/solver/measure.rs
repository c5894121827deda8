//! Measures a cluster's islands for the step's report. Nothing here changes a result.

use super::method::{Residual, SolveResult, Trace};
use super::problem::{Bound, LinkKind, Problem, Row};
use super::{Schedule, Solver};
use crate::api::{IslandReport, PARAM_TOLERANCE, REPORT_ISLANDS};
use crate::graph::ClusterPlan;
use crate::math::{Point, Real};
use crate::state::State;

#[derive(Default)]
pub(crate) struct Log {
    pub islands: Vec<IslandReport>,
    pub trace: Trace,
    /// Where this cluster's islands start.
    first: usize,
    first_entry: usize,
}

impl Log {
    /// An island of this cluster, if islands are being measured.
    pub(super) fn island(&mut self, island: usize) -> Option<&mut IslandReport> {
        self.islands.get_mut(self.first + island)
    }

    /// Adds one substep's solve to an island's report.
    pub(super) fn add(&mut self, island: usize, outcome: SolveResult, schedule: &Schedule) {
        if let Some(report) = self.island(island) {
            report.iterations += outcome.iterations;
            report.factorizations += outcome.factorizations;
            report.is_over_budget |= u32::from(outcome.over_budget);
            report.has_converged &= u32::from(outcome.residual.worst <= schedule.params.exact(PARAM_TOLERANCE));
            report.residual = report.residual.at_least(outcome.residual.worst as f32);
        }
    }

    /// Forgets the islands of this cluster that are to be solved again.
    pub(super) fn drop_rejected(&mut self, is_rejected: &[bool]) {
        for island in (0..self.islands.len().saturating_sub(self.first)).rev().filter(|&island| is_rejected[island]) {
            let body = self.islands.remove(self.first + island).body;
            self.trace.entries.extract_if(self.first_entry.., |entry| entry.body == body).for_each(drop);
        }
    }

    /// Has the trace's next entries be about this island.
    pub(super) fn follow(&mut self, island: usize) {
        self.trace.body = self.island(island).map(|report| report.body).unwrap_or_default();
    }
}

impl Solver {
    pub(super) fn begin_log(&mut self, state: &State, plan: ClusterPlan, schedule: &Schedule) {
        self.log.first = self.log.islands.len();
        self.log.first_entry = self.log.trace.entries.len();
        self.log.trace.substep = 0;
        if schedule.report_level >= REPORT_ISLANDS {
            self.log.islands.extend(plan.islands.iter().enumerate().map(|(index, island)| IslandReport {
                body: state.bodies.handle(state.motions[plan.motions[plan.rows_of(index).start - 1]].body),
                bodies: (island.motions.len() + island.passengers.len()) as u32,
                constraints: island.constraints,
                has_converged: 1,
                is_over_budget: island.effort.is_over_budget.into(),
                is_accurate: island.effort.is_raised.into(),
                accurate_work: island.effort.iterated_work,
                ..IslandReport::default()
            }));
        }
    }

    /// Notes that a substep of `auto` ended after this many iterations.
    #[inline]
    pub(super) fn log_iterations(&mut self, plan: ClusterPlan, schedule: &Schedule, iterations: u32) {
        if schedule.report_level >= REPORT_ISLANDS {
            self.log.trace.start(schedule.report_level);
            self.trace_islands(plan, schedule);
            self.log_islands(plan, schedule, |_| true, SolveResult { iterations, ..SolveResult::default() });
            self.log.trace.finish_substep();
        }
    }

    /// Gives the islands that are `wanted` this outcome, with the residual that they now have.
    pub(super) fn log_islands(
        &mut self,
        plan: ClusterPlan,
        schedule: &Schedule,
        wanted: impl Fn(usize) -> bool,
        outcome: SolveResult,
    ) {
        if schedule.report_level >= REPORT_ISLANDS {
            self.measure(plan, schedule, wanted, |log, island, residual| {
                log.add(island, SolveResult { residual, ..outcome }, schedule)
            });
        }
    }

    /// Adds every island's residual to the trace, if it is on.
    #[inline]
    pub(super) fn trace_islands(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        if self.log.trace.pause() {
            self.measure(
                plan,
                schedule,
                |_| true,
                |log, island, residual| {
                    log.follow(island);
                    log.trace.push(residual);
                },
            );
            self.log.trace.resume();
        }
    }

    fn measure(
        &mut self,
        plan: ClusterPlan,
        schedule: &Schedule,
        wanted: impl Fn(usize) -> bool,
        mut note: impl FnMut(&mut Log, usize, Residual),
    ) {
        self.for_each_problem(plan, schedule, wanted, |solver, island| {
            couple_soft_locks(&mut solver.readout.problem);
            note(&mut solver.log, island, solver.methods.residual(&solver.readout.problem));
            false
        });
    }

    /// Measures overlaps and joints where the step left them. It rebuilds the joints' rows, so they must be stored.
    pub(super) fn log_errors(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        if schedule.report_level >= REPORT_ISLANDS {
            self.joints.refresh(&mut self.bodies, schedule, false);
            self.for_each_problem(
                plan,
                schedule,
                |_| true,
                |Solver { log, readout, .. }, island| {
                    log.island(island).into_iter().for_each(|report| add_errors(report, &readout.problem));
                    false
                },
            );
        }
    }
}

/// The wide kernels soften a joint's locked axes as one block, where a problem has a spring on each row alone. This
/// moves the difference into the targets, so that a joint that they have solved shows no residual.
fn couple_soft_locks(Problem { bodies, links, rows, .. }: &mut Problem) {
    let is_soft_lock = |row: &Row| {
        row.compliance > 0.0 && row.bound == Bound::Between { lower: f64::NEG_INFINITY, upper: f64::INFINITY }
    };
    for link in links.iter().filter(|link| link.kind == LinkKind::Joint) {
        let response = |a: &Row, b: &Row| -> f64 {
            let sides =
                link.bodies.iter().enumerate().filter_map(|(side, &body)| Some((side, bodies.get(body as usize)?)));
            sides
                .map(|(side, body)| {
                    let [[force, torque], [push, turn]] = [a, b].map(|row| {
                        [0, 3].map(|first| Point::from([0, 1, 2].map(|axis| row.jacobian[side][first + axis])))
                    });
                    force.dot(body.inverse_mass.scaled(push)) + torque.dot(body.inverse_inertia.apply(turn))
                })
                .sum()
        };
        for i in link.rows.clone() {
            let (row, locks) = (rows[i], link.rows.clone().filter(|&j| j != i && is_soft_lock(&rows[j])));
            if is_soft_lock(&row) {
                let others: f64 = locks.map(|j| response(&row, &rows[j]) * rows[j].impulse).sum();
                rows[i].target -= others * row.compliance * response(&row, &row).inverse_or_zero();
            }
        }
    }
}

fn add_errors(report: &mut IslandReport, problem: &Problem) {
    for link in &problem.links {
        let mut squares = [0.0; 2];
        for row in &problem.rows[link.rows.clone()] {
            let error = if row.is_violated() { row.error.abs() as f32 } else { 0.0 };
            match link.kind {
                LinkKind::Contact { .. } => report.penetration = report.penetration.at_least(error),
                LinkKind::Joint => squares[usize::from(row.is_angular())] += error * error,
            }
        }
        report.joint_distance = report.joint_distance.at_least(squares[0].sqrt());
        report.joint_angle = report.joint_angle.at_least(squares[1].sqrt());
    }
}
