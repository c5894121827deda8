//! What the blocks of a stage produce, in the order that one thread would have produced it.

use super::{Slices, ThreadPool};
use std::ops::Range;

/// A list for each worker, with scratch memory `S` beside it.
pub(crate) struct Lists<T, S = ()> {
    queues: Vec<Queue<T, S>>,
    blocks: Vec<Block>,
}

/// On cache lines of its own, since the list's length is written all the time.
#[repr(align(128))]
struct Queue<T, S> {
    items: Vec<T>,
    blocks: Vec<Block>,
    scratch: S,
}

#[derive(Clone)]
struct Block {
    first: usize,
    worker: usize,
    items: Range<usize>,
}

impl<T, S> Default for Lists<T, S> {
    fn default() -> Self {
        Lists { queues: Vec::new(), blocks: Vec::new() }
    }
}

/// They hold nothing between stages, so a clone starts empty.
impl<T, S> Clone for Lists<T, S> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Send, S: Default + Send> Lists<T, S> {
    /// Calls `work(chunk, list, scratch)` as `ThreadPool::for_chunks` does, and keeps what it appends to the list.
    #[inline]
    pub fn fill<L: Slices>(
        &mut self,
        pool: &ThreadPool,
        slices: L,
        grain: usize,
        work: impl Fn(L::Chunk, &mut Vec<T>, &mut S) + Sync,
    ) {
        pool.grow_scratch(&mut self.queues, || Queue { items: Vec::new(), blocks: Vec::new(), scratch: S::default() });
        self.queues.iter_mut().for_each(|queue| queue.items.clear());
        pool.for_chunks_with(&mut self.queues, slices, grain, |own, worker, first, chunk| {
            let start = own.items.len();
            work(chunk, &mut own.items, &mut own.scratch);
            if own.items.len() > start {
                own.blocks.push(Block { first, worker, items: start..own.items.len() });
            }
        });
        self.blocks.clear();
        self.queues.iter_mut().for_each(|queue| self.blocks.append(&mut queue.blocks));
        self.blocks.sort_unstable_by_key(|block| block.first);
    }

    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = &[T]> {
        self.blocks.iter().map(|block| &self.queues[block.worker].items[block.items.clone()])
    }

    /// Each worker's.
    pub fn scratch(&mut self) -> impl Iterator<Item = &mut S> {
        self.queues.iter_mut().map(|queue| &mut queue.scratch)
    }

    /// Replaces `list` by the items.
    pub fn move_into(&mut self, list: &mut Vec<T>)
    where
        T: Copy,
    {
        list.clear();
        self.blocks().for_each(|block| list.extend_from_slice(block));
        // Loading a level makes far more than a step does.
        const ALWAYS_KEPT: usize = 1 << 14;
        for queue in self.queues.iter_mut().filter(|queue| queue.items.capacity() > 4 * list.len() + ALWAYS_KEPT) {
            queue.items = Vec::with_capacity(list.len() + ALWAYS_KEPT / 2);
        }
        self.blocks.clear();
    }
}
