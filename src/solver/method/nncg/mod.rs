//! Nonsmooth nonlinear conjugate gradients (Silcowitz, Niebe and Erleben 2010).
//!
//! The change that an iteration makes stands for a negative gradient, and Fletcher-Reeves combines such changes.

use crate::api::PARAM_KEEP_BEST;
use crate::graph::ClusterPlan;
use crate::memory::refill;
use crate::simd::{LANES, Pack};
use crate::solver::{Schedule, Solver};
use std::mem::take;

/// Stands for a β above 1, which drops the direction.
const RESTART: f32 = -1.0;

#[derive(Default)]
pub(super) struct Nncg {
    /// p, laid out as an iterate.
    direction: Vec<Pack>,
    /// By island.
    last_sizes: Vec<f32>,
    betas: Vec<f32>,
}

impl Solver {
    pub(super) fn solve_by_nncg(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let (mut tracker, mut nncg) = (take(&mut self.methods.tracker), take(&mut self.methods.nncg));
        let (Nncg { direction, last_sizes, betas }, keeps_best) = (&mut nncg, schedule.params.is_on(PARAM_KEEP_BEST));
        tracker.begin(self, plan);
        refill(direction, tracker.iterate.len(), Pack::ZERO);
        refill(last_sizes, plan.islands.len() + 1, f32::INFINITY);
        for done in 1..=schedule.iterations {
            self.iterate_once(schedule.contact, done == 1, schedule);
            self.trace_islands(plan, schedule);
            tracker.read(self, &[]);
            if keeps_best {
                tracker.keep_best();
            }
            // The step along the direction leaves the bounds, so an iteration has the last word.
            if done == schedule.iterations {
                break;
            }
            betas.clear();
            betas.extend(
                tracker
                    .sizes
                    .iter()
                    .zip(&*last_sizes)
                    .map(|(size, last)| if size < last { size / last } else { RESTART }),
            );
            last_sizes.clone_from(&tracker.sizes);
            tracker.combine(betas, |index, pack, change, beta| {
                let direction = &mut direction[index];
                for lane in 0..LANES {
                    let goes_on = beta.0[lane] >= 0.0;
                    let step = if goes_on { beta.0[lane] * direction.0[lane] } else { 0.0 };
                    pack.0[lane] += step;
                    direction.0[lane] = if goes_on { step + change.0[lane] } else { 0.0 };
                }
            });
            tracker.write(self);
        }
        if keeps_best {
            tracker.fall_back(self);
        }
        (self.methods.tracker, self.methods.nncg) = (tracker, nncg);
    }
}
