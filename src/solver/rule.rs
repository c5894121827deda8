//! How an iteration turns a row's shortfall into its new impulse. The wide kernels are generic over it.

use super::sides::Spatial;
use crate::simd::{Lanes, Part};

/// A bounded row's next impulse, before it is projected on its bounds.
#[derive(Clone, Copy)]
pub(super) struct Aim<F> {
    pub value: F,
    /// The rule's own note, for `Rule::update`.
    pub step: F,
}

impl<F: Lanes> Aim<F> {
    /// For a row that some lanes do not have. Their bounds keep its impulse at zero, and it must pass on nothing.
    #[inline(always)]
    pub fn only_if(self, is_there: F::Mask) -> Self {
        Aim { step: F::select(is_there, self.step, F::zero()), ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Update<F> {
    /// The change in the row's impulse.
    pub change: F,
    /// The impulse that the kernel gives the bodies.
    pub passed: F,
}

/// A kernel calls `begin` for each batch, and then `aim` and `update` for each bounded row, in the same order in
/// every iteration. The defaults are projected Gauss-Seidel.
pub(super) trait Rule {
    /// Whether it needs each batch to be finished before the next is begun.
    const KEEPS_ORDER: bool = true;

    #[inline(always)]
    fn begin(&mut self, _batch: usize) {}

    /// `relaxed` is λ − y/D: the impulse that would leave the row no shortfall.
    #[inline(always)]
    fn aim<F: Lanes>(&mut self, _part: Part<F>, _old: F, relaxed: F) -> Aim<F> {
        Aim { value: relaxed, step: F::zero() }
    }

    #[inline(always)]
    fn update<F: Lanes>(&self, _aim: Aim<F>, change: F) -> Update<F> {
        Update { change, passed: change }
    }

    /// For a block of rows with no bounds, given the change that would leave them no shortfall: the change to
    /// make, and the impulse to pass on.
    #[inline(always)]
    fn unbounded<F: Lanes>(&self, needed: Spatial<F>) -> (Spatial<F>, Spatial<F>) {
        (needed, needed)
    }

    /// The impulse to pass on for a change to such a block.
    #[inline(always)]
    fn passed<F: Lanes>(&self, change: Spatial<F>) -> Spatial<F> {
        change
    }
}

/// Projected Gauss-Seidel (Catto 2005, algorithm 4).
#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Rule for Plain {
    const KEEPS_ORDER: bool = false;
}
