//! What a step says about itself.

use super::Body;

/// Nothing is measured, and the report is all zero. The default.
pub const REPORT_OFF: u32 = 0;
/// Counts, and the time of each stage.
pub const REPORT_TIMES: u32 = 1;
/// Also each island's iterations, residual and errors. This can take longer than the step.
pub const REPORT_ISLANDS: u32 = 2;
/// Also the residual after each iteration.
pub const REPORT_ITERATIONS: u32 = 3;

/// The last step, over the awake islands. A field is 0 unless the report level covers it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct StepReport {
    /// The bodies that were simulated.
    pub awake_bodies: u32,
    /// The groups of them that contacts and joints connect. A lone body is one.
    pub islands: u32,
    /// The pairs of colliders that were near enough to be looked at.
    pub pairs: u32,
    /// The patches of contact that were solved.
    pub manifolds: u32,
    /// Their points.
    pub contact_points: u32,
    /// The joints that were solved.
    pub joints: u32,
    /// The most iterations that an island took.
    pub iterations: u32,
    /// The sparse factorizations of all islands.
    pub factorizations: u32,
    /// The islands that did not converge.
    pub unconverged_islands: u32,
    /// The islands that the work budget cut short or left to iterations. `DOLMEN_REPORT_TIMES` counts only those that
    /// `DOLMEN_SOLVER_AUTO` gave less effort than they need.
    pub over_budget_islands: u32,
    /// The worst island's residual, in m/s.
    pub residual: f32,
    /// The deepest overlap, in metres.
    pub penetration: f32,
    /// The worst error in a joint's position, in metres.
    pub joint_distance: f32,
    /// The worst error in a joint's angle, in radians.
    pub joint_angle: f32,
    /// The time spent finding new pairs, in seconds.
    pub broad_phase_seconds: f32,
    /// The time spent finding contact points, in seconds.
    pub narrow_phase_seconds: f32,
    /// The time spent forming islands and batches, in seconds.
    pub plan_seconds: f32,
    /// The time spent solving, measuring and moving the bodies, in seconds.
    pub solve_seconds: f32,
    /// The time that the whole step took, in seconds.
    pub step_seconds: f32,
    /// The islands to which `DOLMEN_SOLVER_AUTO` gave more substeps or a direct solve.
    pub accurate_islands: u32,
    /// The part of `step_seconds` in which the work was open to other threads, in seconds.
    pub shared_seconds: f32,
}

/// How well one island was solved in the last step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct IslandReport {
    /// One of its bodies, which names it.
    pub body: Body,
    /// How many bodies it has.
    pub bodies: u32,
    /// How many manifolds and joints it has.
    pub constraints: u32,
    /// Over all substeps, in the units of `DOLMEN_PARAM_ITERATIONS`.
    pub iterations: u32,
    /// Sparse factorizations, over all substeps.
    pub factorizations: u32,
    /// 1 if the residual is within `DOLMEN_PARAM_TOLERANCE`.
    pub has_converged: u32,
    /// 1 if the work budget cut its solve short, or left it to iterations.
    pub is_over_budget: u32,
    /// The largest error that any substep left in the velocity of any row, in m/s. An angular row counts rad/s.
    pub residual: f32,
    /// The deepest overlap after the step, in metres.
    pub penetration: f32,
    /// The worst error in a joint's position after the step, in metres.
    pub joint_distance: f32,
    /// The worst error in a joint's angle after the step, in radians.
    pub joint_angle: f32,
    /// 1 if `DOLMEN_SOLVER_AUTO` gave it more substeps or a direct solve.
    pub is_accurate: u32,
    /// The amount of `DOLMEN_PARAM_WORK_BUDGET` that this used.
    pub accurate_work: u32,
}

/// Where an island stood before its first iteration in a substep, or after one. Each iteration, subspace solve and
/// Newton step is an iteration here. `auto` gives only the end of each substep.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct IterationReport {
    /// As in the island's report.
    pub body: Body,
    /// From 0.
    pub substep: u32,
    /// As in the island's report, in m/s.
    pub residual: f32,
    /// Half the sum of each row's squared error times its effective mass, in joules.
    pub merit: f32,
    /// The time spent iterating so far in this substep, without measuring. Small islands share their iterations.
    pub seconds: f32,
}
