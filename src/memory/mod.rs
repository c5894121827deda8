//! Finding out that memory is short while a call can still be refused.
//!
//! Rust ends the process when a plain allocation fails. So a call that may need much first asks for a block of that
//! size, in a way that can fail, and gives it back. The C library's allocator reads the [`Purpose`] of each request.

mod scratch;

pub(crate) use scratch::{make_room, recycled, refill};

use crate::error::{Cause, Error, Result};
use std::cell::Cell;
use std::fmt::Display;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// Asking first for less than this would cost more than it protects.
const LARGE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It must not fail.
    Work,
    /// It may fail.
    Probe,
    /// It is kept until the process ends, so it may outlive the host's allocator.
    Process,
}

thread_local! {
    pub(crate) static PURPOSE: Cell<Purpose> = const { Cell::new(Purpose::Work) };
}

/// The live bytes that the host's allocator refused in the middle of a call, and that the system gave instead.
pub(crate) static OVERDRAFT: AtomicUsize = AtomicUsize::new(0);

/// Gives a purpose to the allocations of `work`, which must not panic.
pub(crate) fn with_purpose<T>(purpose: Purpose, work: impl FnOnce() -> T) -> T {
    let outer = PURPOSE.replace(purpose);
    let result = work();
    PURPOSE.set(outer);
    result
}

/// Refuses unless `bytes` more can be had, after any overdraft. `user` names what they are for.
#[inline]
pub(crate) fn check_memory(user: impl Display, bytes: usize) -> Result<()> {
    let overdraft = OVERDRAFT.load(Relaxed);
    if bytes < LARGE && overdraft == 0 { Ok(()) } else { probe(&user, bytes.saturating_add(overdraft)) }
}

/// The same, for `count` items of `size` bytes.
#[inline]
pub(crate) fn check_memory_for(user: impl Display, count: usize, size: usize) -> Result<()> {
    check_memory(user, count.saturating_mul(size))
}

/// The same, for a list that is about to gain `more` items, and doubles when it is full.
#[inline]
pub(crate) fn check_memory_in<T>(user: impl Display, list: &Vec<T>, more: usize) -> Result<()> {
    let len = list.len().saturating_add(more);
    check_memory_for(user, if len > list.capacity() { len.max(2 * list.capacity()) } else { 0 }, size_of::<T>())
}

#[cold]
fn probe(user: &dyn Display, bytes: usize) -> Result<()> {
    let mut block = Vec::<u8>::new();
    if with_purpose(Purpose::Probe, || block.try_reserve_exact(bytes)).is_err() {
        let message = format_args!("{user} needs up to {bytes} bytes, which the allocator refused");
        return Err(Error::new(Cause::OutOfMemory, message));
    }
    // If glibc saw a large block freed, it would keep all later ones of that size in its heap, and never return them.
    std::hint::black_box(&mut block).shrink_to(1);
    Ok(())
}
