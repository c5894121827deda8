//! Arrays whose items keep their index for life.

use crate::api::{Handle, Id, check};
use crate::error::Result;
use crate::persist::Tracked;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// The index of nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// An array with a free list. A freed item is reset, so that nothing of it shows in a hash.
#[derive(Clone, Default)]
pub(crate) struct Slab<T> {
    pub(super) items: Tracked<T>,
    pub(super) free: Tracked<u32>,
}

impl<T: Default> Slab<T> {
    #[inline]
    pub fn insert(&mut self, item: T) -> u32 {
        if let Some(index) = self.free.pop() {
            self[index] = item;
            return index;
        }
        self.items.push(item);
        // Then removing never allocates.
        self.free.adjust_capacity(|free| free.reserve(self.items.capacity()));
        self.items.len() as u32 - 1
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        self[index] = T::default();
        self.free.push(index);
    }

    /// For work that tracks its own writes, or takes the items out for a while. It must leave their number as it is.
    #[inline]
    pub fn items_mut(&mut self) -> &mut Tracked<T> {
        &mut self.items
    }

    /// Any index will do.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        crate::simd::prefetch(self.items.as_ptr().wrapping_add(index as usize));
    }

    /// Asks for the free slots that the next insertions will fill.
    #[inline]
    pub fn prefetch_vacancies(&self, count: usize) {
        self.free.iter().rev().take(count).for_each(|&index| self.prefetch(index));
    }

    /// One more than the highest index ever used.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn live_count(&self) -> usize {
        self.items.len() - self.free.len()
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// The indices that are in use, in order. It is too slow for a step.
    pub fn live(&self) -> Vec<u32> {
        let mut is_live = vec![true; self.len()];
        self.free.iter().for_each(|&index| is_live[index as usize] = false);
        (0..).zip(is_live).filter_map(|(index, is_live)| is_live.then_some(index)).collect()
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}

/// A slab whose items callers name by handles of type `H`.
#[derive(Clone, Default)]
pub(crate) struct Pool<H, T> {
    pub(super) slab: Slab<T>,
    /// Odd while a handle names the item.
    pub(super) generations: Tracked<u32>,
    pub(super) handles: PhantomData<H>,
}

impl<H: Handle, T: Default> Pool<H, T> {
    pub fn insert(&mut self, item: T) -> u32 {
        let index = self.insert_unnamed(item);
        self.advance(index);
        index
    }

    /// Inserts an item that no handle can reach.
    pub fn insert_unnamed(&mut self, item: T) -> u32 {
        let index = self.slab.insert(item);
        self.generations.resize(self.slab.len(), 0);
        index
    }

    pub fn remove(&mut self, index: u32) {
        self.slab.remove(index);
        self.advance(index);
    }

    pub fn remove_unnamed(&mut self, index: u32) {
        self.slab.remove(index);
    }

    /// Null for an unnamed or free item.
    #[inline]
    pub fn handle(&self, index: u32) -> H {
        let generation = self.generations[index as usize];
        H::from_id(if generation & 1 == 1 { Id { kind: H::KIND, generation, index }.pack() } else { 0 })
    }

    #[inline]
    pub fn get(&self, handle: H) -> Option<u32> {
        let id = Id::unpack(handle.id());
        let is_live = id.generation & 1 == 1 && self.generations.get(id.index as usize) == Some(&id.generation);
        (is_live && id.kind == H::KIND).then_some(id.index)
    }

    /// The index of the item that the caller's argument `name` names.
    #[inline]
    pub fn find(&self, name: &str, handle: H) -> Result<u32> {
        self.get(handle).ok_or_else(|| check::bad_handle(name, handle.id(), H::KIND))
    }

    /// The indices of all named items, in order.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..).zip(self.generations.iter()).filter(|&(_, generation)| generation & 1 == 1).map(|(index, _)| index)
    }

    fn advance(&mut self, index: u32) {
        let generation = &mut self.generations[index as usize];
        *generation = (*generation + 1) & Id::GENERATIONS;
    }
}

impl<H, T> Deref for Pool<H, T> {
    type Target = Slab<T>;
    #[inline(always)]
    fn deref(&self) -> &Slab<T> {
        &self.slab
    }
}

impl<H, T> DerefMut for Pool<H, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Slab<T> {
        &mut self.slab
    }
}
