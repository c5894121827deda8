//! The settings of a step, in the form that the kernels use.

use super::contact::Options;
use super::effort::substeps_at;
use super::method::Budget;
use super::pace::Pace;
use crate::api::*;
use crate::jobs::ThreadPool;
use crate::math::Real;
use crate::simd::Simd;
use std::f32::consts::TAU;

/// The stiffest springs that an iteration or two keeps stable, as a share of the rate of substeps.
const STIFFEST_CONTACT: f32 = 0.25;
const STIFFEST_JOINT: f32 = 0.5;
/// The share of its error that an exact lock removes in a substep. Flails gained no energy from 0.28 to 1. More leaves
/// less of a gap as links turn, and closes that of a body moved by hand more abruptly.
pub(super) const TREE_CORRECTION: f32 = 0.5;
/// The share of their stiffness that limits and servos keep in a tree. Its solve comes between them and the move, so they
/// act later, and a loaded limb would tremble for ever. Of 480 fallen ragdolls 8 did at 1, and none from 0.4 to 0.6.
/// An old gap closes that much more slowly too. See `joint/easing.rs`.
pub(super) const ROWS_UNDER_TREES: f32 = 0.6;

#[derive(Clone)]
pub(crate) struct Schedule {
    pub simd: Simd,
    pub pool: ThreadPool,
    pub world: WorldDef,
    pub pace: Pace,
    /// Seconds.
    pub step: f32,
    pub substep: f32,
    pub substeps: u32,
    pub iterations: u32,
    pub relax_iterations: u32,
    pub contact: Softness,
    /// That of joints' limits and drives, and of their locked axes.
    pub joint: Softness,
    pub locks: Softness,
    /// Whether each substep solves the locks exactly, as trees.
    pub has_trees: bool,
    /// Level 0's rate of pushing out, over this level's.
    pub push_out_share: f32,
    pub slop: f32,
    /// `None` while they are all off.
    pub options: Option<Options>,
    pub params: Params,
    /// A `REPORT_*` constant.
    pub report_level: u32,
    pub budget: Budget,
}

impl Schedule {
    pub fn new(world: &WorldDef, params: &Params, pace: Pace) -> Self {
        Self::at_level(world, params, pace, 0)
    }

    /// The schedule of an island's iterations. Its springs are as much faster as its substeps are shorter.
    pub(super) fn raised_to(&self, level: u8) -> Self {
        let Schedule { pool, report_level, budget, .. } = self.clone();
        Schedule { pool, report_level, budget, ..Self::at_level(&self.world, &self.params, self.pace, level) }
    }

    /// For trees that are solved exactly. An iteration between two solves must not let their loads go.
    pub(super) fn with_exact_locks(self) -> Self {
        Schedule {
            locks: Softness {
                bias_rate: TREE_CORRECTION * self.pace.share_of_correction() / self.substep,
                ..Softness::RIGID
            },
            joint: Softness { bias_rate: ROWS_UNDER_TREES * self.joint.bias_rate, ..self.joint },
            has_trees: true,
            ..self
        }
    }

    fn at_level(world: &WorldDef, params: &Params, pace: Pace, level: u8) -> Self {
        let (step, substeps) = (pace.step, substeps_at(level, pace.substeps));
        let (substep, scale) = (step / substeps as f32, 0.5 * substeps_at(level, 2) as f32);
        let softness = |frequency: u32, damping: u32, stiffest: f32| match params.amount(frequency) {
            0.0 => Softness { bias_rate: params.amount(PARAM_BAUMGARTE) / substep, ..Softness::RIGID },
            frequency => {
                Softness::spring((frequency * scale).at_most(stiffest / substep), params.amount(damping), substep)
            }
        };
        let contact = match params.count(PARAM_STABILIZATION) {
            // Soft contacts stay springs. An iteration or two cannot bear a whole correction on top of the cache.
            STABILIZATION_NORMAL if !params.is_on(PARAM_CONTACT_FREQUENCY) => {
                Softness { bias_rate: 1.0 / substep, ..Softness::RIGID }
            }
            _ => softness(PARAM_CONTACT_FREQUENCY, PARAM_CONTACT_DAMPING, STIFFEST_CONTACT),
        };
        let joint = softness(PARAM_JOINT_FREQUENCY, PARAM_JOINT_DAMPING, STIFFEST_JOINT);
        Schedule {
            simd: if world.max_simd_lanes == 0 { Simd::widest() } else { Simd::no_wider_than(world.max_simd_lanes) },
            pool: ThreadPool::default(),
            world: *world,
            pace,
            step,
            substep,
            substeps,
            iterations: params.count(PARAM_ITERATIONS),
            relax_iterations: params.count(PARAM_RELAX_ITERATIONS),
            contact,
            joint,
            locks: joint,
            has_trees: false,
            push_out_share: 1.0 / scale,
            slop: params.amount(PARAM_SLOP),
            options: Options::new(world, params, substep),
            params: params.clone(),
            report_level: REPORT_OFF,
            budget: Budget::default(),
        }
    }
}

/// How a row answers its position error C. With speed y and effective mass m, an iteration adds
/// −mass_scale · m · (y + bias_rate · C) − impulse_scale · λ to its impulse λ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    pub bias_rate: f32,
    pub mass_scale: f32,
    pub impulse_scale: f32,
}

impl Softness {
    /// Stops motion, and leaves the error as it is.
    pub const RIGID: Self = Softness { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// How far a row gives under a steady force, in metres for each m/s² that the force would give its mass.
    pub fn compliance(&self, substep: f32) -> f32 {
        substep * self.impulse_scale * (self.mass_scale * self.bias_rate).inverse_or_zero()
    }

    /// A damped spring on the row's effective mass, integrated by backward Euler.
    pub fn spring(frequency: f32, damping_ratio: f32, substep: f32) -> Self {
        let angular = TAU * frequency;
        let drag = 2.0 * damping_ratio + substep * angular;
        let impulse_scale = 1.0 / (1.0 + substep * angular * drag);
        Softness { bias_rate: angular * drag.inverse_or_zero(), mass_scale: 1.0 - impulse_scale, impulse_scale }
    }
}
