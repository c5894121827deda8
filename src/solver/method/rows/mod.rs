//! What the methods that work row by row in `f64` share.

mod linear;
mod progress;
mod system;
mod workspace;

pub(super) use linear::{Linear, Slope};
pub(super) use progress::Progress;
pub(crate) use progress::SolveResult;
pub(crate) use system::Residual;
pub(super) use system::{Iterate, System, SystemRow};
pub(super) use workspace::{Limits, Method, Workspace};

pub(super) fn inner(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `sum += factor * vector`.
pub(super) fn accumulate(sum: &mut [f64], vector: &[f64], factor: f64) {
    sum.iter_mut().zip(vector).for_each(|(sum, entry)| *sum += entry * factor);
}
