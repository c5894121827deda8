//! Process-wide tables of the objects that C holds by handle.
//!
//! Slots never move and are never freed, so a handle is checked and its object borrowed with one atomic operation on
//! that slot alone. Only adding and removing objects take a lock.

use crate::api::{Handle, Id, check};
use crate::error::{Cause, Error, Result};
use crate::jobs::Mutex;
use crate::memory::{self, Purpose, with_purpose};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

// A slot's state is its generation in the high half, and these in the low.
const VACANT: u64 = 1 << 31;
const POISONED: u64 = 1 << 30;
const WRITER: u64 = 1 << 29;
const READERS: u64 = WRITER - 1;

static LIVE_OBJECTS: AtomicUsize = AtomicUsize::new(0);

/// In all registries.
pub(super) fn live_objects() -> usize {
    LIVE_OBJECTS.load(Relaxed)
}

/// A cache line each, so that threads with their own worlds share none.
#[repr(align(64))]
struct Slot<T> {
    state: AtomicU64,
    object: UnsafeCell<Option<T>>,
}

// SAFETY: `state` works as a reader-writer lock for `object`.
unsafe impl<T: Send + Sync> Sync for Slot<T> {}

/// Objects of type `T`, named by handles of type `H`.
pub(super) struct Registry<H, T> {
    /// Chunk `n` has `2^n` slots, from index `2^n - 1` on.
    chunks: [OnceLock<Box<[Slot<T>]>>; 33],
    vacancies: Mutex<Vacancies>,
    handles: PhantomData<H>,
}

struct Vacancies {
    freed: Vec<u32>,
    first_unused: u32,
}

/// Gives a slot back, poisoned unless the work on it finished.
struct Lease<'a> {
    state: &'a AtomicU64,
    claim: u64,
}

impl Lease<'_> {
    #[inline(always)]
    fn finish(self) {
        std::mem::ManuallyDrop::new(self).release();
    }

    #[inline(always)]
    fn release(&self) {
        if self.claim == WRITER {
            // Nobody else changes the state while it has a writer.
            self.state.store(self.state.load(Relaxed) & !WRITER, Release);
        } else {
            self.state.fetch_sub(self.claim, Release);
        }
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.state.fetch_or(POISONED, Relaxed);
        self.release();
    }
}

impl<H: Handle, T> Registry<H, T> {
    pub const fn new() -> Self {
        let vacancies = Mutex::new(Vacancies { freed: Vec::new(), first_unused: 0 });
        Registry { chunks: [const { OnceLock::new() }; 33], vacancies, handles: PhantomData }
    }

    /// Drops the object instead if the host's allocator could not pay for it.
    pub fn insert(&self, object: T) -> Result<H> {
        memory::check_memory(format_args!("the {}", Id::NOUNS[H::KIND as usize]), 0)?;
        LIVE_OBJECTS.fetch_add(1, Relaxed);
        Ok(with_purpose(Purpose::Process, || self.occupy(object)))
    }

    fn occupy(&self, object: T) -> H {
        let mut vacancies = self.vacancies.lock();
        let index = vacancies.freed.pop().unwrap_or_else(|| {
            vacancies.first_unused += 1;
            vacancies.first_unused - 1
        });
        let (chunk, offset) = locate(index);
        let vacant = |_| Slot { state: AtomicU64::new(VACANT), object: UnsafeCell::new(None) };
        let slot = &self.chunks[chunk].get_or_init(|| (0..1_usize << chunk).map(vacant).collect())[offset];
        // SAFETY: a vacant slot cannot be claimed, and it was on the list of vacancies only once.
        unsafe { *slot.object.get() = Some(object) };
        Self::handle(index, slot.state.fetch_and(!VACANT, Release))
    }

    /// `name` is the argument that held the handle.
    #[inline(always)]
    pub fn read<R>(&self, name: &str, handle: H, work: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        let slot = self.claim(name, handle, 1, POISONED | WRITER)?;
        let lease = Lease { state: &slot.state, claim: 1 };
        // SAFETY: the claim keeps writers out, and a slot that is not vacant holds an object.
        let result = work(unsafe { (*slot.object.get()).as_ref().unwrap_unchecked() });
        lease.finish();
        result
    }

    #[inline(always)]
    pub fn write<R>(&self, name: &str, handle: H, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let slot = self.claim(name, handle, WRITER, POISONED | WRITER | READERS)?;
        let lease = Lease { state: &slot.state, claim: WRITER };
        // SAFETY: the claim keeps all others out, and a slot that is not vacant holds an object.
        let result = work(unsafe { (*slot.object.get()).as_mut().unwrap_unchecked() });
        lease.finish();
        result
    }

    /// Drops the object, even a poisoned one.
    pub fn remove(&self, name: &str, handle: H) -> Result<()> {
        let slot = self.claim(name, handle, WRITER, WRITER | READERS)?;
        let Id { index, generation, .. } = Id::unpack(handle.id());
        // SAFETY: the claim keeps all others out.
        let object = unsafe { (*slot.object.get()).take() };
        slot.state.store(u64::from(generation + 1) << 32 | VACANT, Release);
        // A slot whose generations are used up is retired, so that no stale handle ever comes back to life.
        if generation < Id::GENERATIONS {
            with_purpose(Purpose::Process, || self.vacancies.lock().freed.push(index));
        }
        drop(object);
        LIVE_OBJECTS.fetch_sub(1, Relaxed);
        Ok(())
    }

    pub fn live_handles(&self) -> impl Iterator<Item = H> {
        let slots = self.chunks.iter().map_while(OnceLock::get).flatten();
        let states = (0..).zip(slots.map(|slot| slot.state.load(Relaxed)));
        states.filter(|(_, state)| state & VACANT == 0).map(|(index, state)| Self::handle(index, state))
    }

    fn handle(index: u32, state: u64) -> H {
        H::from_id(Id { kind: H::KIND, generation: generation_of(state), index }.pack())
    }

    /// Adds `claim` to the slot's state, unless any of the `obstacles` is there.
    #[inline(always)]
    fn claim(&self, name: &str, handle: H, claim: u64, obstacles: u64) -> Result<&Slot<T>> {
        let id = Id::unpack(handle.id());
        let (chunk, offset) = locate(id.index);
        let Some(slots) = self.chunks[chunk].get().filter(|_| id.kind == H::KIND) else {
            return Err(check::bad_handle(name, handle.id(), H::KIND));
        };
        let is_live = |state| generation_of(state) == id.generation && state & VACANT == 0;
        let add_claim = |state| (is_live(state) && state & obstacles == 0).then(|| state + claim);
        match slots[offset].state.fetch_update(Acquire, Relaxed, add_claim) {
            Ok(_) => Ok(&slots[offset]),
            Err(state) if is_live(state) => Err(obstructed(name, handle.id(), state & obstacles)),
            Err(_) => Err(check::bad_handle(name, handle.id(), H::KIND)),
        }
    }
}

/// The chunk that holds a slot, and its place there.
#[inline(always)]
fn locate(index: u32) -> (usize, usize) {
    let number = u64::from(index) + 1;
    let chunk = number.ilog2();
    (chunk as usize, (number - (1 << chunk)) as usize)
}

#[inline(always)]
fn generation_of(state: u64) -> u32 {
    (state >> 32) as u32
}

#[cold]
fn obstructed(name: &str, id: u64, obstacles: u64) -> Error {
    let (cause, problem) = if obstacles & POISONED != 0 {
        (Cause::Poisoned, "was poisoned by an internal error, and can only be destroyed")
    } else if obstacles & WRITER != 0 {
        (Cause::Busy, "is being changed by another call; expected many readers or one writer")
    } else {
        (Cause::Busy, "is being read by another call; expected many readers or one writer")
    };
    Error::new(cause, format_args!("{name} {id:#x} {problem}"))
}
