//! Solves a system of one linear equation for each row, by a sparse factorization on the bodies.
//!
//! Row i reads own·Δᵢ + coupled·((A + R)Δ)ᵢ/Dᵢ = ρᵢ. By Woodbury's identity that is Δ = t − GJw with
//! (I + JᵀGJ)w = Jᵀt, for a diagonal G and t = ρ scaled row by row.

use super::{Progress, System, SystemRow, accumulate, inner};
use crate::math::Real;
use crate::memory::refill;
use crate::simd::{Kernel, Lanes, Simd};
use crate::sparse::{Cholesky, Six};

/// ε in A + εD, which makes redundant rows solvable. It must stay well under the inverse of any mass ratio.
const SHIFT: f64 = 1e-10;
/// The row updates that one unit of `Cholesky::analyze`'s work takes as long as.
const FACTOR_COST: u64 = 4;

/// One row's equation. `own` and `coupled` are not negative, and not both zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slope {
    pub own: f64,
    pub coupled: f64,
}

impl Slope {
    /// The row's impulse is what changes.
    pub const HELD: Self = Slope { own: 1.0, coupled: 0.0 };

    /// Across a disc whose first tangent leads: the derivative of λ − P(λ − y/D), where `reach` is |λ − y/D|.
    pub fn across_disc(radius: f64, reach: f64) -> Self {
        let coupled = if radius < reach { radius / reach } else { f64::from(radius > 0.0) };
        Slope { own: 1.0 - coupled, coupled }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Linear {
    cholesky: Cholesky,
    work: u64,
    /// For each row: t/ρ, G, and what the shift adds to its equation for each unit of Δ.
    scales: Vec<[f64; 3]>,
    motion: Vec<Six>,
    /// What the last solution had in the null space of redundant rows whose targets disagree.
    drift: Vec<f64>,
}

impl Linear {
    /// Orders the bodies. Returns false if the budget would not cover two factorizations.
    pub fn analyze(&mut self, system: &System, progress: &mut Progress) -> bool {
        let edges = system.links.iter().map(|link| link.bodies.map(|body| body as u32));
        let work = self.cholesky.analyze(system.body_count(), edges, progress.work_left() / (2 * FACTOR_COST));
        self.work = work.unwrap_or(0);
        progress.afford(work.unwrap_or(u64::MAX))
    }

    /// Returns false if the budget does not cover it.
    pub fn factor(&mut self, simd: Simd, system: &System, slopes: &[Slope], progress: &mut Progress) -> bool {
        if !(progress.afford(FACTOR_COST * self.work) && progress.afford_passes(system, 3)) {
            return false;
        }
        progress.outcome.factorizations += 1;
        self.scales.clear();
        self.scales.extend(system.rows.iter().zip(slopes).map(|(row, slope)| {
            let scale = 1.0 / (slope.own + slope.coupled * (row.compliance * row.mass + SHIFT));
            if row.mass > 0.0 { [scale, slope.coupled * row.mass * scale, slope.coupled * SHIFT] } else { [0.0; 3] }
        }));
        simd.run(Assemble(self, system));
        self.cholesky.factor(simd);
        true
    }

    /// Replaces ρ by the least Δ that comes nearest to solving the equations. It takes `Self::SOLVE_PASSES`.
    ///
    /// Where they contradict each other, the shifted solution has a part of size 1/ε that moves no body. Solving
    /// again for what the shift absorbed gives that part alone, and it is taken out.
    pub fn solve(&mut self, simd: Simd, system: &System, vector: &mut [f64]) {
        self.solve_shifted(simd, system, vector);
        let mut drift = std::mem::take(&mut self.drift);
        refill(&mut drift, vector.len(), 0.0);
        drift.iter_mut().zip(&*vector).zip(&self.scales).for_each(|((drift, step), scale)| *drift = step * scale[2]);
        self.solve_shifted(simd, system, &mut drift);
        accumulate(vector, &drift, -1.0);
        self.drift = drift;
    }

    pub const SOLVE_PASSES: u32 = 4;

    /// Adds to `step` as much of the part that the last `solve` took out as the bounds allow. This unloads the
    /// redundant rows that a solution leaves slack, such as the fourth leg of a table on an uneven floor.
    pub fn add_drift(&mut self, system: &System, impulses: &[f64], step: &mut [f64], tolerance: f64) {
        let Linear { drift, scales, .. } = self;
        let disagreement = |i: usize, drift: f64| (drift * scales[i][2] * system.rows[i].diagonal).abs();
        // What stays within one manifold need not wait for the others.
        for link in &system.links {
            let normals = link.normals.clone();
            let pressed = normals.clone().all(|i| scales[i][1] * system.rows[i].diagonal > 1.0);
            let Some(balanced) = pressed.then(|| balanced_impulses(&system.rows[normals.clone()])).flatten() else {
                continue;
            };
            let amount = inner(&drift[normals.clone()], &balanced) / inner(&balanced, &balanced);
            accumulate(&mut drift[normals.clone()], &balanced, -amount);
            let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
            for (i, weight) in normals.clone().zip(balanced) {
                let emptied = -(impulses[i] + step[i]) / weight;
                if weight > 0.0 {
                    least = emptied.at_least(least);
                } else if weight < 0.0 {
                    most = emptied.at_most(most);
                }
            }
            let wanted = if disagreement(normals.start, amount) > 0.25 * tolerance { amount } else { 0.0 };
            // If no amount keeps all four pressed, the step is tipping the body. Any would only spoil it as a
            // direction.
            if least <= most {
                accumulate(&mut step[normals], &balanced, wanted.within(least, most));
            }
        }
        let (mut share, mut worst) = (1.0, 0.0);
        for link in &system.links {
            let load = link.load(impulses);
            for i in link.rows.clone().filter(|&i| disagreement(i, drift[i]) > 0.01 * tolerance) {
                let headroom = system.rows[i].interval(load)[usize::from(drift[i] > 0.0)] - (impulses[i] + step[i]);
                share = (headroom / drift[i]).within(0.0, share);
                worst = disagreement(i, drift[i]).at_least(worst);
            }
        }
        // Redundant joints have no bound to stop at, and would only strain against each other.
        if worst > 0.25 * tolerance && share < 1.0 {
            accumulate(step, drift, share);
        }
    }

    fn solve_shifted(&mut self, simd: Simd, system: &System, vector: &mut [f64]) {
        vector.iter_mut().zip(&self.scales).for_each(|(entry, scale)| *entry *= scale[0]);
        system.spread(vector, &mut self.motion);
        self.cholesky.solve(simd, &mut self.motion[..system.body_count()]);
        for link in &system.links {
            for i in link.rows.clone() {
                vector[i] -= self.scales[i][1] * system.rows[i].speed(link.bodies, &self.motion);
            }
        }
    }
}

/// Impulses at the four points of a manifold that add up to no force and no torque.
fn balanced_impulses(rows: &[SystemRow]) -> Option<[f64; 4]> {
    let [origin, others @ ..] =
        <&[SystemRow; 4]>::try_from(rows).ok()?.each_ref().map(|row| row.jacobian.as_flattened());
    let [a, b, c] = others.map(|row| std::array::from_fn::<f64, 12, _>(|k| row[k] - origin[k]));
    let (aa, ab, bb, ac, bc) = (inner(&a, &a), inner(&a, &b), inner(&b, &b), inner(&a, &c), inner(&b, &c));
    let determinant = aa * bb - ab * ab;
    let (first, second) = ((ac * bb - bc * ab) / determinant, (bc * aa - ac * ab) / determinant);
    let largest = first.abs().at_least(second.abs()).at_least(1.0);
    (determinant > 1e-4 * aa * bb).then(|| [first + second - 1.0, -first, -second, 1.0].map(|weight| weight / largest))
}

struct Assemble<'a>(&'a mut Linear, &'a System);

impl Kernel for Assemble<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let Assemble(Linear { cholesky, scales, .. }, system) = self;
        cholesky.clear();
        for body in 0..system.body_count() {
            let block = cholesky.diagonal_mut(body);
            (0..6).for_each(|axis| block[axis][axis] = 1.0);
        }
        for (edge, link) in system.links.iter().enumerate() {
            let rows = system.rows[link.rows.clone()].iter().zip(&scales[link.rows.clone()]);
            let terms = rows.map(|(row, scale)| (&row.jacobian, scale[1]));
            cholesky.add_outer::<Six>(edge, terms.filter(|&(_, weight)| weight > 0.0));
        }
    }
}
