//! The two ways to solve the Newton equation HΔ = −Φ (eq 31).

use super::function::{Linearization, weighted_inner};
use crate::memory::refill;
use crate::solver::method::rows::{Linear, Workspace, accumulate, inner};

#[derive(Clone, Default)]
pub(super) struct Direction {
    /// Δ.
    pub step: Vec<f64>,
    /// −Φ − HΔ.
    pub left: Vec<f64>,
    /// Search directions, each with its product by H.
    searches: Vec<[Vec<f64>; 2]>,
    gradient: Vec<f64>,
}

impl Direction {
    fn begin(&mut self, function: &Linearization, searches: usize) {
        refill(&mut self.step, function.values.len(), 0.0);
        self.left.clear();
        self.left.extend(function.values.iter().map(|value| -value));
        if self.searches.len() < searches {
            self.searches.resize_with(searches, Default::default);
        }
    }

    /// Factors H without its dependence on the normal impulses, which is symmetric, and restores that part by
    /// generalized conjugate residuals (Eisenstat, Elman and Schultz 1983). Without sliding, one iteration is exact.
    pub fn exact(&mut self, function: &mut Linearization, workspace: &mut Workspace, iterations: u32) {
        let Workspace { system, iterate, progress, linear, simd, tolerance } = workspace;
        self.begin(function, iterations as usize);
        if !linear.factor(*simd, system, &function.slopes, progress) {
            return;
        }
        let first = weighted_inner(system, &self.left, &self.left);
        let mut squared = first;
        for count in 0..iterations as usize {
            if !progress.afford_passes(system, Linear::SOLVE_PASSES + 2) {
                return;
            }
            let (earlier, [[search, product], ..]) = self.searches.split_at_mut(count) else { break };
            search.clone_from(&self.left);
            linear.solve(*simd, system, search);
            function.apply(system, search, product);
            for [old_search, old_product] in &*earlier {
                let overlap = weighted_inner(system, product, old_product);
                accumulate(search, old_search, -overlap);
                accumulate(product, old_product, -overlap);
            }
            let length = weighted_inner(system, product, product);
            // What is left is what redundant rows disagree on.
            if !(length > 1e-8 * squared && length.is_finite()) {
                break;
            }
            let scale = 1.0 / length.sqrt();
            search.iter_mut().chain(&mut *product).for_each(|entry| *entry *= scale);
            let distance = weighted_inner(system, &self.left, product);
            accumulate(&mut self.step, search, distance);
            accumulate(&mut self.left, product, -distance);
            let before = std::mem::replace(&mut squared, weighted_inner(system, &self.left, &self.left));
            let forcing = (progress.latest.worst * progress.latest.worst).clamp(1e-12, 1e-3);
            if squared <= forcing * first || squared > 0.9 * before {
                break;
            }
        }
        linear.add_drift(system, &iterate.impulses, &mut self.step, *tolerance);
    }

    /// The paper's quasi subsolver: Fletcher-Reeves on ½|Φ + HΔ|², with the exact minimizer along each line.
    /// Its gradient costs one product by Hᵀ, so it needs no finite differences (eq 34).
    pub fn quasi(
        &mut self,
        function: &mut Linearization,
        Workspace { system, progress, .. }: &mut Workspace,
        iterations: u32,
    ) {
        self.begin(function, 1);
        let [search, product] = &mut self.searches[0];
        refill(search, self.step.len(), 0.0);
        let mut before = f64::INFINITY;
        for _ in 0..iterations {
            if !progress.afford_passes(system, 3) {
                return;
            }
            function.apply_transposed(system, &self.left, &mut self.gradient);
            let scaled = || self.gradient.iter().zip(&system.rows).map(|(gradient, row)| gradient * row.mass);
            let squared: f64 = scaled().zip(&self.gradient).map(|(scaled, gradient)| scaled * gradient).sum();
            search.iter_mut().zip(scaled()).for_each(|(search, scaled)| *search = scaled + squared / before * *search);
            before = squared;
            function.apply(system, search, product);
            let distance = inner(&self.gradient, search) / weighted_inner(system, product, product);
            if !(distance > 0.0 && distance.is_finite()) {
                return;
            }
            accumulate(&mut self.step, search, distance);
            accumulate(&mut self.left, product, -distance);
        }
    }
}
