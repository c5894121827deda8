//! Saving and restoring in memory.

use super::Word;
use crate::simd::Pack;
use std::collections::BTreeMap;

/// A value is saved into another of its own type. That one is then good only for restoring from, or saving into again,
/// since a [`Tracked`](super::Tracked) in it holds just what has changed.
pub(crate) trait Rollback {
    fn save_to(&mut self, saved: &mut Self);
    fn restore_from(&mut self, saved: &Self);
}

macro_rules! rollback_fields {
    ($($(@[$($generics:tt)*])? $type:ty { $($field:ident),* $(,)? $(; scratch $($scratch:ident),*)? })*) => {$(
        impl$(<$($generics)*>)? $crate::persist::Rollback for $type {
            #[inline]
            fn save_to(&mut self, saved: &mut Self) {
                let Self { $($field,)* $($($scratch: _,)*)? } = self;
                $($crate::persist::Rollback::save_to($field, &mut saved.$field);)*
            }

            #[inline]
            fn restore_from(&mut self, saved: &Self) {
                $($crate::persist::Rollback::restore_from(&mut self.$field, &saved.$field);)*
            }
        }
    )*};
}
pub(crate) use rollback_fields;

/// For types that are saved whole. `clone_from` reuses the memory that is there.
macro_rules! by_cloning {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<$($generics)*> $crate::persist::Rollback for $type {
            #[inline]
            fn save_to(&mut self, saved: &mut Self) {
                saved.clone_from(self);
            }

            #[inline]
            fn restore_from(&mut self, saved: &Self) {
                self.clone_from(saved);
            }
        }
    )*};
}
pub(crate) use by_cloning;

by_cloning!([T: Word] T, [T: Clone] Option<T>, [] Pack);

impl<T: Clone> Rollback for Vec<T> {
    fn save_to(&mut self, saved: &mut Self) {
        reserve_spare(saved, self.len(), self.capacity());
        saved.clone_from(self);
    }

    fn restore_from(&mut self, saved: &Self) {
        self.clone_from(saved);
    }
}

impl<K: Copy + Ord, V: Copy> Rollback for BTreeMap<K, V> {
    fn save_to(&mut self, saved: &mut Self) {
        saved.restore_from(self);
    }

    /// In place, since a map's `clone_from` allocates every node anew.
    fn restore_from(&mut self, saved: &Self) {
        if self.keys().eq(saved.keys()) {
            self.values_mut().zip(saved.values()).for_each(|(value, saved)| *value = *saved);
        } else {
            self.retain(|key, _| saved.contains_key(key));
            self.extend(saved);
        }
    }
}

/// Leaves a saved list spare capacity, so that a length that wavers from save to save does not allocate. It needs no
/// more than the live list has.
pub(super) fn reserve_spare<T>(list: &mut Vec<T>, len: usize, live_capacity: usize) {
    const SPARE: usize = 256;
    if list.capacity() < len.max(SPARE.min(live_capacity)) {
        list.reserve_exact((2 * len + SPARE).min(live_capacity).saturating_sub(list.len()));
    }
}

impl<T: Rollback, const N: usize> Rollback for [T; N] {
    #[inline]
    fn save_to(&mut self, saved: &mut Self) {
        self.iter_mut().zip(saved).for_each(|(item, saved)| item.save_to(saved));
    }

    #[inline]
    fn restore_from(&mut self, saved: &Self) {
        self.iter_mut().zip(saved).for_each(|(item, saved)| item.restore_from(saved));
    }
}
