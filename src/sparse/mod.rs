//! Sparse symmetric systems with one 6x6 block for each body and each linked pair of bodies.
//!
//! Every sum runs in a fixed order, so the results are the same at every SIMD width.

mod block;
mod cholesky;
mod pattern;
#[cfg(test)]
mod tests;

pub(crate) use block::{Six, add_scaled, dot};
pub(crate) use cholesky::Cholesky;
pub(crate) use pattern::Pattern;
