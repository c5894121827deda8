//! The joints' impulses as one list, for methods that treat all rows alike.

use super::Joints;
use crate::simd::Pack;

impl Joints {
    /// Visits every impulse, with the index of its batch, in an order that holds for the step.
    #[inline]
    pub fn for_each_impulse(&mut self, mut visit: impl FnMut(usize, &mut Pack)) {
        for (index, batch) in self.batches.iter_mut().enumerate() {
            (0..3).for_each(|axis| visit(index, &mut batch.impulse[axis]));
            if let Some(frames) = batch.frames {
                (0..3).for_each(|axis| visit(index, &mut self.frames[frames as usize].impulse[axis]));
            }
            let rows = self.axes[batch.axes.clone()].iter_mut().flat_map(|axis| &mut axis.rows);
            rows.filter(|row| row.is_used).for_each(|row| visit(index, &mut row.impulse));
        }
    }
}
