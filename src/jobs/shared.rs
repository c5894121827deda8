//! Arrays that the blocks of a stage write at once, each at scattered indices of its own.
//!
//! A [`Shared`] is as exclusive as the `&mut [T]` that it is made from. Only [`Disjoint`] gives each block a view of
//! the same array, and making one is `unsafe`.

use super::Slices;
#[cfg(debug_assertions)]
use super::ownership::{Access, Owner, WriteLog};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A mutable view of an array.
pub(crate) struct Shared<'a, T> {
    first: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
    /// The block that has this view, if others have one too.
    #[cfg(debug_assertions)]
    owner: Option<Owner>,
    #[cfg(debug_assertions)]
    log: Option<&'a WriteLog>,
}

// SAFETY: a view is exclusive, or else by the promise of `Disjoint` an item is written by one block or read by many.
unsafe impl<T: Send + Sync> Send for Shared<'_, T> {}
// SAFETY: a reference to a view only reads.
unsafe impl<T: Sync> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    #[inline(always)]
    pub fn new(items: &'a mut [T]) -> Self {
        Shared {
            first: items.as_mut_ptr(),
            len: items.len(),
            borrow: PhantomData,
            #[cfg(debug_assertions)]
            owner: None,
            #[cfg(debug_assertions)]
            log: None,
        }
    }

    /// Has each write noted in `log`.
    #[cfg(debug_assertions)]
    pub fn logged_in(self, log: &'a WriteLog) -> Self {
        Shared { log: Some(log), ..self }
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Shared<'_, T> {
        Shared { ..*self }
    }

    /// Asks for an item that will soon be needed. Another thread may be using it.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        crate::simd::prefetch(self.first.wrapping_add(index as usize));
    }

    /// The item at `index`, or `stand_in` if that is 0. It does not branch, as the pattern of zeros is hard to predict.
    #[inline(always)]
    pub fn at_or<'b>(&'b mut self, index: u32, stand_in: &'b mut T) -> &'b mut T {
        let item = self.pointer(index as usize);
        if index != 0 {
            self.note::<true>(index as usize);
        }
        // SAFETY: as for indexing, or else it is the stand-in, which is borrowed for as long.
        unsafe { &mut *std::hint::select_unpredictable(index == 0, &raw mut *stand_in, item) }
    }

    #[inline(always)]
    fn pointer(&self, index: usize) -> *mut T {
        assert!(index < self.len);
        self.first.wrapping_add(index)
    }

    #[inline(always)]
    fn item<const WRITES: bool>(&self, index: usize) -> *mut T {
        let item = self.pointer(index);
        self.note::<WRITES>(index);
        item
    }

    #[inline(always)]
    fn items<const WRITES: bool>(&self, range: Range<usize>) -> *mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        range.clone().for_each(|index| self.note::<WRITES>(index));
        std::ptr::slice_from_raw_parts_mut(self.first.wrapping_add(range.start), range.end - range.start)
    }

    #[cfg(debug_assertions)]
    #[inline(always)]
    fn note<const WRITES: bool>(&self, index: usize) {
        if let Some(owner) = self.owner {
            let access = if WRITES { Access::Write } else { Access::Read };
            owner.claim(self.first.wrapping_add(index).addr(), access, std::any::type_name::<T>(), index);
        }
        if let Some(log) = self.log.filter(|_| WRITES) {
            log.note(index);
        }
    }

    #[cfg(not(debug_assertions))]
    #[inline(always)]
    fn note<const WRITES: bool>(&self, _: usize) {}
}

macro_rules! index_by {
    ($($type:ty => $output:ty: $find:ident($index:ident => $place:expr)),*) => {$(
        impl<T> Index<$type> for Shared<'_, T> {
            type Output = $output;
            #[inline(always)]
            fn index(&self, $index: $type) -> &$output {
                // SAFETY: it is in bounds and borrowed for `'a`, and no other view writes it. See `Disjoint::new`.
                unsafe { &*self.$find::<false>($place) }
            }
        }

        impl<T> IndexMut<$type> for Shared<'_, T> {
            #[inline(always)]
            fn index_mut(&mut self, $index: $type) -> &mut $output {
                // SAFETY: it is in bounds and borrowed for `'a`, and no other view uses it. See `Disjoint::new`.
                unsafe { &mut *self.$find::<true>($place) }
            }
        }
    )*};
}

index_by!(
    u32 => T: item(index => index as usize),
    usize => T: item(index => index),
    Range<usize> => [T]: items(range => range)
);

/// Permission to fork a view for one block. Only [`Disjoint`] gives it.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    #[cfg(debug_assertions)]
    owner: Option<Owner>,
    lifetime: PhantomData<&'a ()>,
}

/// Something that each block can have a copy of, with views of its own. See [`forks!`].
pub(crate) trait Fork: Sync {
    fn fork(&self, block: Block) -> Self;
}

impl<T: Copy + Sync> Fork for T {
    #[inline(always)]
    fn fork(&self, _: Block) -> Self {
        *self
    }
}

impl<T: Send + Sync> Fork for Shared<'_, T> {
    #[inline(always)]
    fn fork(&self, _block: Block) -> Self {
        Shared {
            // What a block does on its own thread is still that block's doing.
            #[cfg(debug_assertions)]
            owner: self.owner.or(_block.owner),
            ..*self
        }
    }
}

/// Implements [`Fork`] for a struct, given its fields that are views. The others are copied.
macro_rules! forks {
    ($(@[$($generics:tt)*])? $type:ty { $($view:ident),+ }) => {
        impl<$($($generics)*)?> $crate::jobs::Fork for $type {
            #[inline(always)]
            #[allow(clippy::needless_update, reason = "some structs have only views")]
            fn fork(&self, block: $crate::jobs::Block) -> Self {
                Self { $($view: self.$view.fork(block),)+ ..*self }
            }
        }
    };
}
pub(crate) use forks;

/// As an argument of [`super::ThreadPool::for_chunks`], it gives each block a fork of some views.
pub(crate) struct Disjoint<'a, V> {
    views: &'a V,
    #[cfg(debug_assertions)]
    stage: u64,
}

impl<'a, V: Fork> Disjoint<'a, V> {
    /// # Safety
    ///
    /// In the stage that is given this, no block may use an item that another block writes, and none may keep its
    /// views. A debug build checks the first.
    #[inline(always)]
    pub unsafe fn new(views: &'a mut V) -> Self {
        Disjoint {
            views,
            #[cfg(debug_assertions)]
            stage: super::ownership::next_stage(),
        }
    }

    /// For a block of a round, which may use what those of other rounds write.
    #[inline(always)]
    pub(super) fn fork_for(&self, _round: usize, _block: usize) -> V {
        self.views.fork(Block {
            #[cfg(debug_assertions)]
            owner: Some(Owner { stage: self.stage + _round as u64, block: _block }),
            lifetime: PhantomData,
        })
    }
}

impl<V: Fork> Slices for Disjoint<'_, V> {
    type Chunk = V;
    type Lent = Self;

    #[inline(always)]
    fn count(&self) -> Option<usize> {
        None
    }

    #[inline(always)]
    fn lend(self) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn chunk(lent: &Self, _range: Range<usize>, _is_alone: bool) -> V {
        lent.views.fork(Block {
            #[cfg(debug_assertions)]
            owner: (!_is_alone).then_some(Owner { stage: lent.stage, block: _range.start }),
            lifetime: PhantomData,
        })
    }
}
