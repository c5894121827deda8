//! The modulus-based matrix splitting methods, plain (Bai 2010) and accelerated (Zheng and Yin 2013), without a
//! matrix.
//!
//! Each bounded row has an unbounded unknown x, with λ = P(x), and Ω = αD. With a working velocity ṽ, an iteration does
//!
//! ```text
//! Δx = 2(α(λ − x) − (Jṽ − c)/D) / (α + 1/ω)
//! ṽ += ½M⁻¹Jᵀ((β/ω)Δx + a(2Δλ − Δx))
//! ```
//!
//! where a is 1 for the accelerated methods and 0 for the plain ones.

use crate::api::*;
use crate::graph::ClusterPlan;
use crate::memory::refill;
use crate::simd::{Lanes, Pack, Part};
use crate::solver::contact::Iteration;
use crate::solver::rule::{Aim, Rule, Update};
use crate::solver::sides::Spatial;
use crate::solver::{Schedule, Solver};
use std::mem::take;

#[derive(Default)]
pub(super) struct Modulus {
    /// x, with a place for each impulse of each batch.
    unknowns: Vec<Pack>,
    /// By batch, joints first: where its places start.
    starts: Vec<usize>,
    /// By batch: the squared change in x over an iteration.
    sizes: Vec<Pack>,
}

#[derive(Clone, Copy)]
struct Factors {
    alpha: f32,
    /// 2/(α + 1/ω).
    gain: f32,
    /// The shares of Δλ and of Δx that ṽ takes.
    passed: [f32; 2],
}

impl From<&Params> for Factors {
    fn from(params: &Params) -> Self {
        let (alpha, omega) = (params.amount(PARAM_MODULUS_ALPHA), params.amount(PARAM_MODULUS_OMEGA));
        let (omega, beta) = match params.count(PARAM_MODULUS_SPLITTING) {
            MODULUS_JACOBI => (1.0, 0.0),
            MODULUS_GAUSS_SEIDEL => (1.0, 1.0),
            MODULUS_SOR => (omega, omega),
            _ => (omega, params.amount(PARAM_MODULUS_BETA)),
        };
        let accelerated = params.amount(PARAM_MODULUS_ACCELERATED);
        Factors { alpha, gain: 2.0 / (alpha + 1.0 / omega), passed: [accelerated, 0.5 * (beta / omega - accelerated)] }
    }
}

impl Solver {
    pub(super) fn solve_by_modulus(&mut self, plan: ClusterPlan, schedule: &Schedule) {
        let (mut tracker, mut modulus) = (take(&mut self.methods.tracker), take(&mut self.methods.modulus));
        let (factors, keeps_best) = (Factors::from(&schedule.params), schedule.params.is_on(PARAM_KEEP_BEST));
        modulus.reserve_spare(self, plan);
        if keeps_best {
            tracker.begin(self, plan);
        }
        for done in 0..schedule.iterations {
            let is_first = done == 0;
            refill(&mut modulus.sizes, modulus.starts.len(), Pack::ZERO);
            self.joints.iterate_by(modulus.rule(factors, is_first, 0), &mut self.bodies, schedule);
            let iteration = Iteration { updates_gaps: is_first, ..Iteration::new(schedule.contact, schedule) };
            self.contacts.iterate_by(
                modulus.rule(factors, is_first, plan.joints.len()),
                &mut self.bodies,
                iteration,
                schedule,
            );
            // In AMGS and AMSOR, ṽ is v. The others start each iteration from it.
            if factors.passed != [1.0, 0.0] {
                self.bodies.velocities.clone_from(&self.readout.free_velocities);
                self.joints.forget_substep();
                self.apply_impulses(schedule);
            }
            self.trace_islands(plan, schedule);
            if keeps_best {
                tracker.rank_present();
                tracker.read(self, &modulus.sizes);
                tracker.keep_best();
            }
        }
        if keeps_best && tracker.fall_back(self) {
            // The best may be the warm start. To return that every time would let the island fall.
            (0..schedule.iterations).for_each(|_| self.iterate_once(schedule.contact, false, schedule));
            tracker.keep_for_failed(self);
        }
        (self.methods.tracker, self.methods.modulus) = (tracker, modulus);
    }
}

impl Modulus {
    fn reserve_spare(&mut self, solver: &mut Solver, plan: ClusterPlan) {
        self.starts.clear();
        let mut count = 0;
        let mut place = |batch: usize| {
            self.starts.resize(batch + 1, count);
            count += 1;
        };
        solver.joints.for_each_impulse(|batch, _| place(batch));
        solver.contacts.for_each_impulse(|batch, _| place(plan.joints.len() + batch));
        self.unknowns.resize(count, Pack::ZERO);
    }

    fn rule(&mut self, factors: Factors, is_first: bool, first_batch: usize) -> ModulusRule<'_> {
        let (starts, sizes) = (&self.starts[first_batch..], &mut self.sizes[first_batch..]);
        ModulusRule { factors, is_first, unknowns: &mut self.unknowns, starts, sizes, batch: 0, place: 0 }
    }
}

struct ModulusRule<'a> {
    factors: Factors,
    /// The first iteration starts from x = λ.
    is_first: bool,
    unknowns: &'a mut [Pack],
    starts: &'a [usize],
    sizes: &'a mut [Pack],
    batch: usize,
    place: usize,
}

impl Rule for ModulusRule<'_> {
    #[inline(always)]
    fn begin(&mut self, batch: usize) {
        (self.batch, self.place) = (batch, self.starts[batch]);
    }

    #[inline(always)]
    fn aim<F: Lanes>(&mut self, part: Part<F>, old: F, relaxed: F) -> Aim<F> {
        let (unknown, size) = (&mut self.unknowns[self.place], &mut self.sizes[self.batch]);
        self.place += 1;
        let before = if self.is_first { old } else { part.get(unknown) };
        let step = F::splat(self.factors.gain) * (F::splat(self.factors.alpha) * (old - before) + (relaxed - old));
        part.set(unknown, before + step);
        // A row that carries nothing and still carries nothing is no sign of trouble, however far apart it is.
        let counts = F::zero().less(old.abs() + relaxed.at_least(F::zero()));
        part.set(size, part.get(size) + F::select(counts, step * step, F::zero()));
        Aim { value: before + step, step }
    }

    #[inline(always)]
    fn update<F: Lanes>(&self, aim: Aim<F>, change: F) -> Update<F> {
        let [of_change, of_step] = self.factors.passed;
        Update { change, passed: change * F::splat(of_change) + aim.step * F::splat(of_step) }
    }

    #[inline(always)]
    fn unbounded<F: Lanes>(&self, needed: Spatial<F>) -> (Spatial<F>, Spatial<F>) {
        let change = needed * F::splat(self.factors.gain);
        (change, self.passed(change))
    }

    #[inline(always)]
    fn passed<F: Lanes>(&self, change: Spatial<F>) -> Spatial<F> {
        change * F::splat(self.factors.passed[0] + self.factors.passed[1])
    }
}
