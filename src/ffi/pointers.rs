//! Checked access to the caller's memory.
//!
//! Each `unsafe fn` here needs what the header asks of the caller: a pointer that is not null is good for the whole
//! value or array until the call returns. Single values and strided arrays may lie at any alignment.

use crate::api::{Partial, check};
use crate::error::{Cause, Error, Result};
use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::ptr;

/// No struct of ours will grow this large, so a larger size is a mistake, such as an uninitialized def.
const LARGEST_STRUCT: u32 = 4096;

/// A struct that starts with `struct_size` and may gain fields.
///
/// # Safety
/// It must be `#[repr(C)]`, start with a `u32`, and be valid with any bits.
pub(super) unsafe trait Def: Copy + Default {}

#[inline]
fn non_null<T>(name: &str, pointer: *const T) -> Result<()> {
    #[cold]
    fn null(name: &str) -> Error {
        Error::new(Cause::NullPointer, format_args!("{name} is null; expected a valid pointer"))
    }
    if pointer.is_null() { Err(null(name)) } else { Ok(()) }
}

/// Copies a value of fixed size from the caller.
#[inline]
pub(super) unsafe fn get<T: Copy>(name: &str, pointer: *const T) -> Result<T> {
    non_null(name, pointer)?;
    Ok(pointer.read_unaligned())
}

/// As [`get`], for a pointer that may be null.
#[inline]
pub(super) unsafe fn get_if_given<T: Copy>(pointer: *const T) -> Option<T> {
    (!pointer.is_null()).then(|| pointer.read_unaligned())
}

/// Copies a def from the caller. Fields that it lacks take their defaults.
#[inline]
pub(super) unsafe fn get_def<T: Def>(name: &str, pointer: *const T) -> Result<T> {
    get_partial_def(name, pointer)?.over(|| Ok(T::default()))
}

/// Copies a def that changes a live object. It keeps the caller's size, so that [`Partial::over`] can tell the fields
/// that the caller lacks from those that it set.
#[inline]
pub(super) unsafe fn get_partial_def<T: Def>(name: &str, pointer: *const T) -> Result<T> {
    let size = get(name, pointer.cast::<u32>())?;
    if size as usize == size_of::<T>() {
        return Ok(pointer.read_unaligned());
    }
    check_size(format_args!("{name}.struct_size"), size)?;
    let bytes = std::slice::from_raw_parts(pointer.cast::<u8>(), size as usize);
    let (known, unknown) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if let Some(index) = unknown.iter().position(|&byte| byte != 0) {
        let (offset, version) = (known.len() + index, env!("CARGO_PKG_VERSION"));
        let message = format_args!("{name} sets a field at byte {offset}, which dolmen {version} lacks; expected zero");
        return Err(Error::new(Cause::UnknownField, message));
    }
    let mut def = T::default();
    ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut def).cast(), known.len());
    (&raw mut def).cast::<u32>().write(known.len() as u32);
    Ok(def)
}

/// As [`get_partial_def`], for a pointer that may be null.
pub(super) unsafe fn get_partial_def_if_given<T: Def>(name: &str, pointer: *const T) -> Result<Option<T>> {
    (!pointer.is_null()).then(|| get_partial_def(name, pointer)).transpose()
}

impl<T: Def> Partial for T {
    #[inline]
    fn over(&self, old: impl FnOnce() -> Result<T>) -> Result<T> {
        let words = ptr::from_ref(self).cast::<u32>();
        // SAFETY: a def starts with its size.
        let size = unsafe { words.read() } as usize;
        if size >= size_of::<T>() {
            return Ok(*self);
        }
        let mut def = old()?;
        // SAFETY: both have more than `size` bytes, and any bits are valid. The size stays ours, as the copy is whole.
        unsafe { ptr::copy_nonoverlapping(words.add(1), (&raw mut def).cast::<u32>().add(1), (size / 4).max(1) - 1) };
        Ok(def)
    }
}

/// As [`get_def`], with null standing for the defaults.
#[inline]
pub(super) unsafe fn get_def_or_default<T: Def>(name: &str, pointer: *const T) -> Result<T> {
    if pointer.is_null() { Ok(T::default()) } else { get_def(name, pointer) }
}

/// Copies an array of defs, which are as far apart as the first says that it is long.
pub(super) unsafe fn get_defs<T: Def>(name: &str, pointer: *const T, count: u32, most: u32) -> Result<Vec<T>> {
    check::count(name, count as usize, most)?;
    let stride = if count == 0 { 0 } else { get(name, pointer.cast::<u32>())? };
    let def_at = |index: usize| {
        let def = pointer.byte_add(index * stride as usize);
        match get(name, def.cast::<u32>())? {
            size if size == stride => get_def(name, def),
            size => Err(Error::new(
                Cause::BadSize,
                format_args!("{name}[{index}].struct_size is {size}; expected {stride}, as the first has"),
            )),
        }
    };
    (0..count as usize).map(def_at).collect()
}

/// Borrows the caller's text, which ends in a zero byte. What is not UTF-8 is replaced.
pub(super) unsafe fn get_text<'a>(name: &str, pointer: *const c_char) -> Result<Cow<'a, str>> {
    non_null(name, pointer)?;
    Ok(CStr::from_ptr(pointer).to_string_lossy())
}

/// Borrows the caller's array. An empty one may be null.
pub(super) unsafe fn get_slice<'a, T>(name: &str, pointer: *const T, count: u32) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    non_null(name, pointer)?;
    if !pointer.is_aligned() {
        let message = format_args!("{name} is {pointer:p}; expected an address aligned to {}", align_of::<T>());
        return Err(Error::new(Cause::Misaligned, message));
    }
    check_extent(name, count, size_of::<T>())?;
    Ok(std::slice::from_raw_parts(pointer, count as usize))
}

/// As [`get_slice`], with null standing for an empty array.
pub(super) unsafe fn get_slice_if_given<'a, T>(name: &str, pointer: *const T, count: u32) -> Result<&'a [T]> {
    get_slice(name, pointer, if pointer.is_null() { 0 } else { count })
}

/// Reads `count` values that lie `stride` bytes apart.
pub(super) unsafe fn get_strided<T: Copy>(
    name: &str,
    pointer: *const T,
    stride: u32,
    count: u32,
) -> Result<impl ExactSizeIterator<Item = T> + Clone> {
    Ok((0..count as usize).map(get_indexed(name, pointer, stride, count)?))
}

/// As [`get_strided`], as a function from an index, which panics unless that is below `count`.
pub(super) unsafe fn get_indexed<T: Copy>(
    name: &str,
    pointer: *const T,
    stride: u32,
    count: u32,
) -> Result<impl Fn(usize) -> T + Clone> {
    check_strided(name, pointer, stride, count)?;
    Ok(move |index: usize| {
        assert!(index < count as usize);
        pointer.byte_add(index * stride as usize).read_unaligned()
    })
}

/// Gives the caller a result of fixed size. A call that changes something checks with [`Out`] first instead.
#[inline]
pub(super) unsafe fn put<T>(name: &str, pointer: *mut T, value: T) -> Result<()> {
    Out::new(name, pointer)?.put(value)
}

/// Gives the caller a result if it asked for it.
#[inline]
pub(super) unsafe fn put_if_wanted<T>(pointer: *mut T, value: T) -> Result<()> {
    if !pointer.is_null() {
        pointer.write_unaligned(value);
    }
    Ok(())
}

/// Gives the caller a def, in a struct of `size` bytes. The size's argument is called `size_name`.
pub(super) unsafe fn put_def<T: Def>(name: &str, pointer: *mut T, size_name: &str, size: u32, def: T) -> Result<()> {
    Out::sized(name, pointer, size_name, size)?.put(def)?;
    pointer.cast::<u32>().write_unaligned(size);
    Ok(())
}

/// As [`put_def`], with the defaults for a def that is not there.
pub(super) unsafe fn put_optional<T: Def>(
    def: Option<T>,
    out: *mut T,
    out_size: u32,
    out_is_defined: *mut u32,
) -> Result<()> {
    let is_defined = Out::new("out_is_defined", out_is_defined)?;
    put_def("out", out, "out_size", out_size, def.unwrap_or_default())?;
    is_defined.put(def.is_some().into())
}

/// Checked room for one result.
pub(super) struct Out<T> {
    pointer: *mut T,
    size: usize,
}

impl<T> Out<T> {
    /// For a type that never grows.
    #[inline]
    pub unsafe fn new(name: &str, pointer: *mut T) -> Result<Self> {
        non_null(name, pointer)?;
        Ok(Out { pointer, size: size_of::<T>() })
    }

    /// For a struct that may grow, of which the caller has `size` bytes.
    #[inline]
    pub unsafe fn sized(name: &str, pointer: *mut T, size_name: &str, size: u32) -> Result<Self> {
        non_null(name, pointer)?;
        check_size(size_name, size)?;
        Ok(Out { pointer, size: size as usize })
    }

    /// Fields that the caller lacks are left out, and those that we lack are zeroed. Never fails.
    #[inline]
    pub fn put(self, value: T) -> Result<()> {
        // SAFETY: the constructors' callers promised `size` bytes at the pointer, and at most those of `value` are read.
        unsafe {
            if self.size == size_of::<T>() {
                self.pointer.write_unaligned(value);
            } else {
                let shared = self.size.min(size_of::<T>());
                ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), self.pointer.cast(), shared);
                self.pointer.cast::<u8>().add(shared).write_bytes(0, self.size - shared);
            }
        }
        Ok(())
    }

    /// For several results, so that none is written unless all can be.
    pub fn put_each<const N: usize>(outs: [Self; N], values: [T; N]) -> Result<()> {
        outs.into_iter().zip(values).try_for_each(|(out, value)| out.put(value))
    }
}

/// Checked room for an array of results.
pub(super) struct OutArray<T> {
    pointer: *mut T,
    /// Bytes written of each element.
    size: usize,
    stride: usize,
    capacity: usize,
}

impl<T> OutArray<T> {
    /// For a packed array of a type that never grows.
    pub unsafe fn new(name: &str, pointer: *mut T, capacity: u32) -> Result<Self> {
        Self::strided(name, pointer, size_of::<T>() as u32, capacity)
    }

    /// For values `stride` bytes apart. The bytes between them are left alone.
    pub unsafe fn strided(name: &str, pointer: *mut T, stride: u32, capacity: u32) -> Result<Self> {
        check_strided(name, pointer, stride, capacity)?;
        Ok(OutArray { pointer, size: size_of::<T>(), stride: stride as usize, capacity: capacity as usize })
    }

    /// For a packed array of a struct that may grow, of which the caller has `size` bytes.
    pub unsafe fn sized(name: &str, pointer: *mut T, size_name: &str, size: u32, capacity: u32) -> Result<Self> {
        check_size(size_name, size)?;
        if capacity > 0 {
            non_null(name, pointer)?;
        }
        check_extent(name, capacity, size as usize)?;
        Ok(OutArray { pointer, size: size as usize, stride: size as usize, capacity: capacity as usize })
    }

    /// Writes as many values as there is room for. Never fails.
    #[inline]
    pub fn put(self, values: impl IntoIterator<Item = T>) -> Result<()> {
        (0..self.capacity).zip(values).try_for_each(|(index, value)| {
            Out { pointer: self.pointer.wrapping_byte_add(index * self.stride), size: self.size }.put(value)
        })
    }

    /// Copies the start of a list, and tells the caller how many were written and how many there are.
    pub unsafe fn put_list(
        self,
        list: impl IntoIterator<Item = T>,
        out_count: *mut u32,
        out_total: *mut u32,
    ) -> Result<()> {
        let out_count = Out::new("out_count", out_count)?;
        let mut list = list.into_iter().fuse();
        let mut written = 0;
        self.put(list.by_ref().inspect(|_| written += 1))?;
        if !out_total.is_null() {
            out_total.write_unaligned(written + list.count() as u32);
        }
        out_count.put(written)
    }

    /// As [`Self::put_list`], for a list that is given to a visitor.
    pub unsafe fn put_visited(
        self,
        list: impl FnOnce(&mut dyn FnMut(T)) -> Result<()>,
        out_count: *mut u32,
        out_total: *mut u32,
    ) -> Result<()> {
        let (out_count, mut total) = (Out::new("out_count", out_count)?, 0u32);
        list(&mut |value| {
            if (total as usize) < self.capacity {
                let pointer = self.pointer.wrapping_byte_add(total as usize * self.stride);
                let _never_fails = Out { pointer, size: self.size }.put(value);
            }
            total = total.saturating_add(1);
        })?;
        put_if_wanted(out_total, total)?;
        out_count.put(total.min(self.capacity as u32))
    }
}

impl OutArray<u8> {
    /// As [`OutArray::put_list`].
    pub unsafe fn put_bytes(self, bytes: &[u8], out_count: *mut u32, out_total: *mut u32) -> Result<()> {
        let out_count = Out::new("out_count", out_count)?;
        let total = check::within("the number of bytes", bytes.len() as f64, 0.0, u32::MAX.into())? as u32;
        let count = bytes.len().min(self.capacity);
        if count > 0 {
            ptr::copy_nonoverlapping(bytes.as_ptr(), self.pointer, count);
        }
        put_if_wanted(out_total, total)?;
        out_count.put(count as u32)
    }
}

#[inline]
fn check_size(name: impl std::fmt::Display, size: u32) -> Result<()> {
    if size == 0 || size > LARGEST_STRUCT || !size.is_multiple_of(4) {
        let expected = "expected the size of the struct, as sizeof gives it and a def's init function stores it";
        return Err(Error::new(Cause::BadSize, format_args!("{name} is {size}; {expected}")));
    }
    Ok(())
}

fn check_strided<T>(name: &str, pointer: *const T, stride: u32, count: u32) -> Result<()> {
    if (stride as usize) < size_of::<T>() {
        let message =
            format_args!("stride is {stride}; expected at least the {} bytes of each of {name}", size_of::<T>());
        return Err(Error::new(Cause::BadSize, message));
    }
    if count > 0 {
        non_null(name, pointer)?;
    }
    check_extent(name, count, stride as usize)
}

fn check_extent(name: &str, count: u32, stride: usize) -> Result<()> {
    if isize::try_from(u64::from(count) * stride as u64).is_err() {
        let message =
            format_args!("{name} has {count} elements of {stride} bytes; expected an array that fits in memory");
        return Err(Error::new(Cause::OutOfRange, message));
    }
    Ok(())
}
