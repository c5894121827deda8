//! The Fischer function Φ, whose roots are the solutions, and its generalized Jacobian H.

use crate::math::Real;
use crate::memory::refill;
use crate::solver::method::rows::{Slope, System};
use crate::solver::problem::Bound;
use crate::sparse::Six;
use std::f64::consts::FRAC_1_SQRT_2;

/// Which of the functions with the same roots is meant.
#[derive(Clone, Copy)]
pub(super) struct Form {
    /// Without friction, its rows are held as they are.
    pub with_friction: bool,
    /// k in eq 24: a row's impulse is weighed against k·y/D.
    pub stiffness: f64,
}

/// The heaviest load weighs as much as this many times the residual, within a range of speeds in m/s.
const TELLING_RESIDUALS: f64 = 20.0;
const TELLING_SPEEDS: [f64; 2] = [0.01, 1.0];

/// With k = 1, a light body under a heavy load makes Φ all but blind to velocities, and the line search stalls.
pub(super) fn stiffness_for(system: &System, impulses: &[f64], residual: f64) -> f64 {
    let telling_speed = (TELLING_RESIDUALS * residual).within(TELLING_SPEEDS[0], TELLING_SPEEDS[1]);
    let mut most = telling_speed;
    for link in &system.links {
        let load = link.load(impulses);
        let normals = link.rows.start..link.friction.start;
        for (row, impulse) in system.rows[normals.clone()].iter().zip(&impulses[normals]) {
            if row.interval(0.0).iter().any(|bound| bound.is_finite()) {
                most = (load.at_least(impulse.abs()) * row.diagonal).at_least(most);
            }
        }
    }
    most / telling_speed
}

/// Φ and H at one point. Each row's sign is chosen so that its slopes are not negative.
#[derive(Clone, Default)]
pub(super) struct Linearization {
    /// In units of impulse.
    pub values: Vec<f64>,
    pub slopes: Vec<Slope>,
    /// ∂Φᵢ/∂N, which makes H unsymmetric.
    pub load_slopes: Vec<f64>,
    motion: Vec<Six>,
    weighted: Vec<f64>,
}

/// Eq 21, negated, and its derivatives. The form for a + b > 0 does not cancel when one dwarfs the other.
fn fischer(a: f64, b: f64) -> (f64, [f64; 2]) {
    let length = (a * a + b * b).sqrt();
    if length == 0.0 {
        return (0.0, [1.0 - FRAC_1_SQRT_2; 2]);
    }
    let value = if a + b > 0.0 { 2.0 * a * b / (a + b + length) } else { a + b - length };
    let slope = |a: f64, b: f64| if a > 0.0 { b * b / (length * (length + a)) } else { 1.0 - a / length };
    (value, [slope(a, b), slope(b, a)])
}

/// Eq 27, on y/D so that both arguments are impulses. Gives Φ, its slopes, and its derivative by each bound.
fn boxed(form: Form, impulse: f64, scaled_velocity: f64, [lower, upper]: [f64; 2]) -> (f64, Slope, [f64; 2]) {
    let scaled_velocity = form.stiffness * scaled_velocity;
    let (inner, [by_headroom, by_velocity]) = if upper.is_finite() {
        let (value, slopes) = fischer(upper - impulse, -scaled_velocity);
        (-value, slopes)
    } else {
        (scaled_velocity, [0.0, 1.0])
    };
    let (value, [by_height, by_inner]) =
        if lower.is_finite() { fischer(impulse - lower, inner) } else { (inner, [0.0, 1.0]) };
    let slope = Slope { own: by_height + by_inner * by_headroom, coupled: by_inner * by_velocity * form.stiffness };
    (value, slope, [-by_height, -by_inner * by_headroom])
}

/// Calls `visit(row, Φ, slope, ∂Φ/∂N)` for each row, or for each but friction.
///
/// A disc is taken along and across λ − y/D. Along it only the upper bound can be reached, and across it the
/// impulse must vanish, so its roots obey Coulomb's law in every direction.
fn for_each_row(
    system: &System,
    [impulses, velocities]: [&[f64]; 2],
    form: Form,
    mut visit: impl FnMut(usize, f64, Slope, f64),
) {
    for link in &system.links {
        let load = link.load(impulses);
        let rows = link.rows.start..if form.with_friction { link.rows.end } else { link.friction.start };
        for i in rows.filter(|&i| system.rows[i].mass > 0.0) {
            let row = &system.rows[i];
            let [lower, upper] = row.interval(load);
            let by_load = |ratio: f64| if load > 0.0 { ratio } else { 0.0 };
            match row.bound {
                Bound::Disc { ratio } => {
                    let [impulse, velocity] = system.as_if_turned(i, impulses, velocities);
                    let along = velocity[0] * row.mass;
                    let (value, slope, by_bound) = boxed(form, impulse[0], along, [f64::NEG_INFINITY, upper]);
                    visit(i, value, slope, by_bound[1] * by_load(ratio));
                    visit(i + 1, impulse[1], Slope::across_disc(upper, impulse[0] - along), 0.0);
                }
                Bound::DiscPartner => {}
                Bound::Between { .. } | Bound::Proportional { .. } => {
                    let (value, slope, by_bound) = boxed(form, impulses[i], velocities[i] * row.mass, [lower, upper]);
                    let ratio = if let Bound::Proportional { ratio } = row.bound { ratio } else { 0.0 };
                    visit(i, value, slope, (by_bound[1] - by_bound[0]) * by_load(ratio));
                }
            }
        }
    }
}

/// Ψ of eq 35, with each row weighed by D so that all are in joules.
pub(super) fn merit(system: &System, impulses: &[f64], velocities: &[f64], form: Form) -> f64 {
    let mut merit = 0.0;
    for_each_row(system, [impulses, velocities], form, |i, value, _, _| {
        merit += 0.5 * value * value * system.rows[i].diagonal;
    });
    merit
}

impl Linearization {
    /// The discs must have been turned.
    pub fn evaluate(&mut self, system: &System, impulses: &[f64], velocities: &[f64], form: Form) {
        let count = impulses.len();
        refill(&mut self.values, count, 0.0);
        refill(&mut self.slopes, count, Slope::HELD);
        refill(&mut self.load_slopes, count, 0.0);
        for_each_row(system, [impulses, velocities], form, |i, value, slope, load_slope| {
            (self.values[i], self.slopes[i], self.load_slopes[i]) = (value, slope, load_slope);
        });
    }

    /// The largest |Φ|, in m/s.
    pub fn worst(&self, system: &System) -> f64 {
        self.values.iter().zip(&system.rows).fold(0.0, |worst, (value, row)| worst.at_least(value.abs() * row.diagonal))
    }

    /// `product` = H`vector`.
    pub fn apply(&mut self, system: &System, vector: &[f64], product: &mut Vec<f64>) {
        system.multiply(vector, &mut self.motion, product);
        for link in &system.links {
            let load: f64 = vector[link.normals.clone()].iter().sum();
            for i in link.rows.clone() {
                let Slope { own, coupled } = self.slopes[i];
                product[i] = own * vector[i] + coupled * system.rows[i].mass * product[i] + self.load_slopes[i] * load;
            }
        }
    }

    /// `product` = HᵀD`vector`.
    pub fn apply_transposed(&mut self, system: &System, vector: &[f64], product: &mut Vec<f64>) {
        self.weighted.clear();
        self.weighted.extend(vector.iter().zip(&self.slopes).map(|(entry, slope)| entry * slope.coupled));
        system.multiply(&self.weighted, &mut self.motion, product);
        for link in &system.links {
            let weighted = |i: usize| vector[i] * system.rows[i].diagonal;
            let by_load: f64 = link.friction.clone().map(|i| self.load_slopes[i] * weighted(i)).sum();
            link.rows.clone().for_each(|i| product[i] += self.slopes[i].own * weighted(i));
            link.normals.clone().for_each(|i| product[i] += by_load);
        }
    }
}

/// The inner product that goes with `merit`.
pub(super) fn weighted_inner(system: &System, a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).zip(&system.rows).map(|((a, b), row)| a * b * row.diagonal).sum()
}
