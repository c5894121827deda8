//! The joints' impulses as one list, for methods that treat all rows alike.

use super::Joints;
use crate::simd::Pack;

impl Joints {
    /// Visits every impulse, with the index of its batch, in an order that holds for the step.
    #[inline]
    pub fn for_each_impulse(&mut self, mut visit: impl FnMut(usize, &mut Pack)) {
        for (index, batch) in self.batches.iter_mut().enumerate() {
            (0..3).for_each(|axis| visit(index, &mut batch.impulse[axis]));
            if let Some(lock) = batch.angular_lock {
                (0..3).for_each(|axis| visit(index, &mut self.angular_locks[lock as usize].impulse[axis]));
            }
            if let Some(axis) = batch.twist.map(|axis| &mut self.axes[axis as usize]) {
                visit(index, &mut axis.motor.impulse);
                visit(index, &mut axis.limit.impulse);
            }
        }
    }
}
