//! Counts the memory of a program that is built in this repository. The library is its global allocator, so the
//! library's hook sees every allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Once;

/// Running totals, of which only differences mean anything.
#[derive(Clone, Copy)]
pub struct HeapUse {
    pub allocations: usize,
    /// Allocated less freed. It wraps.
    pub bytes: usize,
}

thread_local! {
    /// Each thread has its own, since tests run side by side.
    static USE: Cell<HeapUse> = const { Cell::new(HeapUse { allocations: 0, bytes: 0 }) };
}

type Allocate = extern "C" fn(*mut c_void, u64, u64) -> *mut u8;
type Deallocate = unsafe extern "C" fn(*mut c_void, *mut u8, u64, u64);

unsafe extern "C" {
    fn dolmen_set_allocator(allocate: Allocate, deallocate: Deallocate, context: *mut c_void) -> i32;
}

fn layout(size: u64, alignment: u64) -> Layout {
    Layout::from_size_align(size as usize, alignment as usize).unwrap()
}

extern "C" fn allocate(_: *mut c_void, size: u64, alignment: u64) -> *mut u8 {
    let HeapUse { allocations, bytes } = USE.get();
    USE.set(HeapUse { allocations: allocations + 1, bytes: bytes.wrapping_add(size as usize) });
    // SAFETY: the library never asks for 0 bytes.
    unsafe { System.alloc(layout(size, alignment)) }
}

unsafe extern "C" fn deallocate(_: *mut c_void, block: *mut u8, size: u64, alignment: u64) {
    USE.set(HeapUse { bytes: USE.get().bytes.wrapping_sub(size as usize), ..USE.get() });
    // SAFETY: the block came from `System`, with this layout.
    unsafe { System.dealloc(block, layout(size, alignment)) }
}

/// The first call starts the counting.
pub fn use_on_this_thread() -> HeapUse {
    static ONCE: Once = Once::new();
    // SAFETY: the two functions last as long as the process, and any thread may call them.
    ONCE.call_once(|| assert_eq!(unsafe { dolmen_set_allocator(allocate, deallocate, std::ptr::null_mut()) }, 0));
    USE.get()
}
