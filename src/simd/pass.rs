//! Kernels that visit a list of batches.

use super::{Kernel, Lanes, Part};

/// A kernel that visits batches in order, each part by part. Mark `visit` `#[inline(always)]`.
pub(crate) trait Pass<B> {
    fn visit<F: Lanes>(&mut self, index: usize, batch: &mut B, part: Part<F>);
}

/// A kernel that takes a run of batches in an order of its own. Any `Pass` is one.
pub(crate) trait Visitor<B> {
    /// The first batch has the index `first`.
    fn visit_all<F: Lanes>(&mut self, first: usize, batches: &mut [B]);
}

impl<B, P: Pass<B>> Visitor<B> for P {
    #[inline(always)]
    fn visit_all<F: Lanes>(&mut self, first: usize, batches: &mut [B]) {
        for (index, batch) in batches.iter_mut().enumerate() {
            for part in Part::<F>::all() {
                self.visit(first + index, batch, part);
            }
        }
    }
}

pub(super) struct Over<'a, B, V>(pub usize, pub &'a mut [B], pub V);

impl<B, V: Visitor<B>> Kernel for Over<'_, B, V> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(mut self) {
        self.2.visit_all::<F>(self.0, self.1);
    }
}
