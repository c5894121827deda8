//! What a stage cuts into chunks, one for each block.

use std::marker::PhantomData;
use std::ops::Range;

/// A range of indices, a mutable slice, or a pair or an array of such that are cut at the same places.
pub(crate) trait Slices: Sized {
    type Chunk;
    /// The form in which threads share it.
    type Lent: Sync;

    /// `None` if it suits any.
    fn count(&self) -> Option<usize>;
    fn lend(self) -> Self::Lent;
    /// `is_alone` says that no other chunk is in use at the same time.
    ///
    /// # Safety
    ///
    /// The range must be within the count, and overlap no chunk that is still in use.
    unsafe fn chunk(lent: &Self::Lent, range: Range<usize>, is_alone: bool) -> Self::Chunk;
}

impl Slices for Range<usize> {
    type Chunk = Self;
    type Lent = usize;

    #[inline(always)]
    fn count(&self) -> Option<usize> {
        Some(self.len())
    }

    #[inline(always)]
    fn lend(self) -> usize {
        self.start
    }

    #[inline(always)]
    unsafe fn chunk(start: &usize, range: Range<usize>, _: bool) -> Self {
        start + range.start..start + range.end
    }
}

/// An array whose parts are lent to other threads.
pub(crate) struct Lent<'a, T>(*mut T, PhantomData<&'a mut [T]>);

// SAFETY: each item is used by one thread at a time, which is all that `Send` asks.
unsafe impl<T: Send> Sync for Lent<'_, T> {}

impl<'a, T: Send> Slices for &'a mut [T] {
    type Chunk = Self;
    type Lent = Lent<'a, T>;

    #[inline(always)]
    fn count(&self) -> Option<usize> {
        Some(self.len())
    }

    #[inline(always)]
    fn lend(self) -> Lent<'a, T> {
        Lent(self.as_mut_ptr(), PhantomData)
    }

    #[inline(always)]
    unsafe fn chunk(lent: &Lent<'a, T>, range: Range<usize>, _: bool) -> Self {
        // SAFETY: the items are borrowed for `'a`, and the caller has no other chunk with any of them.
        unsafe { std::slice::from_raw_parts_mut(lent.0.add(range.start), range.len()) }
    }
}

impl<A: Slices, B: Slices> Slices for (A, B) {
    type Chunk = (A::Chunk, B::Chunk);
    type Lent = (A::Lent, B::Lent);

    #[inline(always)]
    fn count(&self) -> Option<usize> {
        common_count(self.0.count(), self.1.count())
    }

    #[inline(always)]
    fn lend(self) -> Self::Lent {
        (self.0.lend(), self.1.lend())
    }

    #[inline(always)]
    unsafe fn chunk((a, b): &Self::Lent, range: Range<usize>, is_alone: bool) -> Self::Chunk {
        // SAFETY: both have the count that the caller keeps within.
        unsafe { (A::chunk(a, range.clone(), is_alone), B::chunk(b, range, is_alone)) }
    }
}

impl<A: Slices, const N: usize> Slices for [A; N] {
    type Chunk = [A::Chunk; N];
    type Lent = [A::Lent; N];

    #[inline(always)]
    fn count(&self) -> Option<usize> {
        self.iter().map(A::count).fold(None, common_count)
    }

    #[inline(always)]
    fn lend(self) -> Self::Lent {
        self.map(A::lend)
    }

    #[inline(always)]
    unsafe fn chunk(lent: &Self::Lent, range: Range<usize>, is_alone: bool) -> Self::Chunk {
        // SAFETY: all have the count that the caller keeps within.
        std::array::from_fn(|index| unsafe { A::chunk(&lent[index], range.clone(), is_alone) })
    }
}

#[inline(always)]
fn common_count(a: Option<usize>, b: Option<usize>) -> Option<usize> {
    assert!(a.is_none() || b.is_none() || a == b, "slices that are cut together have one length");
    a.or(b)
}

/// An array that is cut only where its runs start. It counts as one item for each run.
pub(crate) struct Runs<'a, T> {
    items: Lent<'a, T>,
    len: usize,
    starts: &'a [usize],
}

impl<'a, T: Send> Runs<'a, T> {
    pub fn new(items: &'a mut [T], starts: &'a [usize]) -> Self {
        assert!(starts.is_sorted() && starts.last().is_none_or(|&last| last <= items.len()));
        Runs { len: items.len(), items: items.lend(), starts }
    }
}

impl<'a, T: Send> Slices for Runs<'a, T> {
    type Chunk = &'a mut [T];
    type Lent = Self;

    fn count(&self) -> Option<usize> {
        Some(self.starts.len())
    }

    fn lend(self) -> Self {
        self
    }

    unsafe fn chunk(runs: &Self, range: Range<usize>, is_alone: bool) -> Self::Chunk {
        let start_of = |run: usize| runs.starts.get(run).copied().unwrap_or(runs.len);
        // SAFETY: the starts rise and are in bounds, so runs that differ have no item in common.
        unsafe { <&mut [T]>::chunk(&runs.items, start_of(range.start)..start_of(range.end), is_alone) }
    }
}
