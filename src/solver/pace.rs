//! How a step is cut into substeps when steps differ in length.
//!
//! Part of a cached force only stops a speed within one substep, so it is too much for a longer one. Substeps that were
//! long and short by turns would pump up the sway of a stack until it walked apart. So their length changes little.

use crate::api::{PARAM_CONTACT_FREQUENCY, PARAM_SUBSTEPS, Params, SOLVER_AUTO};
use crate::math::Real;
use crate::persist::fields;

/// The step for which `PARAM_SUBSTEPS` is given, in seconds. A longer one takes more, up to this many times as many,
/// which only bounds the cost of a stalled frame.
const USUAL_STEP: f32 = 1.0 / 60.0;
const MOST_STEPS: f32 = 4.0;
/// A count is rounded down from this much over a whole number, so that the jitter of a frame costs nothing. At 60 Hz,
/// substeps then grow by 6% at most, and pallets begin to walk at 8%.
const SLACK: f32 = 0.25;
/// A step this many times shorter than a substep is a sliver. A pyramid stood under substeps that changed by 1.4 times, and
/// walked at 2.8.
const SLIVER: f32 = 2.0;
/// Past this growth of the substep, the cached forces are scaled down. Chosen: with no such bound, a pyramid fell.
const MOST_GROWTH: f32 = 4.0;

/// The default is that before any step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    /// In seconds.
    pub step: f32,
    /// Those of level 0.
    pub substeps: u32,
    /// Whether it is so much shorter than the step before that it leaves the cached forces as they were.
    pub is_sliver: bool,
    /// The length of the substep that the cached forces are from, once this step is done.
    cached_substep: f32,
}

fields! {
    Pace { step, substeps, is_sliver, cached_substep }
}

impl Pace {
    /// For steps that are all of this length.
    pub fn even(params: &Params, step: f32) -> Self {
        Pace::default().then(params, step)
    }

    pub fn then(&self, params: &Params, step: f32) -> Self {
        let mut substeps = params.count(PARAM_SUBSTEPS);
        // Rigid contacts and the other solvers keep just the substeps that were asked for.
        let follows = params.solver == SOLVER_AUTO && params.is_on(PARAM_CONTACT_FREQUENCY);
        if follows {
            let share = (step / self.step.at_least(step).at_most(USUAL_STEP)).at_most(MOST_STEPS);
            substeps = ((substeps as f32 * share + (1.0 - SLACK)) as u32).max(1);
        }
        let substep = step / substeps as f32;
        let is_sliver = follows && SLIVER * step < self.step.at_most(self.cached_substep);
        Pace { step, substeps, is_sliver, cached_substep: if is_sliver { self.cached_substep } else { substep } }
    }

    /// The share of the cached forces that the next step may start from, if that is not all.
    pub fn share_for(&self, next: &Self) -> Option<f32> {
        Some(MOST_GROWTH * self.cached_substep / next.cached_substep).filter(|&share| share < 1.0)
    }

    /// How much of a substep's correction of an error this step makes. A sliver that made it all would leave a great speed.
    pub fn share_of_correction(&self) -> f32 {
        if self.is_sliver { self.step / self.cached_substep } else { 1.0 }
    }

    pub fn is_valid(&self) -> bool {
        self.step >= 0.0 && self.cached_substep >= 0.0
    }
}
