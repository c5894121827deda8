//! How threads share the motion states of a plan's bodies.

use super::Plan;
use crate::jobs::{Disjoint, Lists, Shared, ThreadPool, forks};
use crate::state::{MotionState, Travel};
use std::ops::Range;

pub(crate) struct MotionViews<'a> {
    pub motions: Shared<'a, MotionState>,
    pub travel: Shared<'a, Travel>,
}

forks!(MotionViews<'_> { motions, travel });

impl Plan {
    /// Calls `work(places, views, list, scratch)` on ranges that cover `motions`. It may use only the motion states in its own
    /// places.
    #[inline]
    pub fn for_motions<T: Send, S: Default + Send>(
        &self,
        pool: &ThreadPool,
        views: &mut MotionViews,
        lists: &mut Lists<T, S>,
        grain: usize,
        work: impl Fn(Range<usize>, MotionViews, &mut Vec<T>, &mut S) + Sync,
    ) {
        // SAFETY: a plan lists each motion state once, which `World::validate` checks.
        let views = unsafe { Disjoint::new(views) };
        lists.fill(pool, (0..self.motions.len(), views), grain, |(places, views), list, own| {
            work(places, views, list, own)
        });
    }
}
