//! The body of portable bytes; `docs/rollback.md` gives the format.
//!
//! Values are stored by column: an array of structs is each field's name, once, and then that field of every item. So
//! the bytes describe themselves at little cost, and a later release can tell which fields older ones had.

use super::{Tracked, Word, damaged};
use crate::api::{FORMAT_VERSION, Name};
use crate::error::{Error, Result};
use crate::memory;
use crate::simd::Pack;
use std::any::Any;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

/// The lists that are read may take this many bytes for each that was given. Honest bytes need under half as many.
const GROWTH: usize = 32;
/// Shared values inside each other, which honest bytes keep far below.
const DEEPEST: u32 = 32;

/// Taking a list apart into columns, or putting it together, needs up to this many times its size.
const SCRATCH: usize = 8;

pub(crate) trait Portable: Sized {
    /// The bytes that a blank value allocates.
    const OWNED: usize = 0;

    fn write(column: &[&Self], writer: &mut Writer);
    /// Whatever bytes of an older version lack is left as it is.
    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()>;
}

/// What a value is before it is read.
pub(crate) trait Blank {
    fn blank() -> Self;
}

impl<T: Default> Blank for T {
    fn blank() -> Self {
        T::default()
    }
}

type Shared = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub(crate) struct Writer {
    pub bytes: Vec<u8>,
    /// Whether meshes and terrain are named by their fingerprints only.
    pub omits_surfaces: bool,
    /// Whether fields go by their order, without their names. It is for bytes that are sent often and not kept.
    is_terse: bool,
    /// The number of each shared value so far, by its address. Holding the value keeps another from getting that
    /// address.
    shared: HashMap<usize, (u64, Shared)>,
    /// Once memory is short, lists are skipped.
    shortage: Option<Error>,
}

impl Writer {
    pub fn terse() -> Self {
        Writer { is_terse: true, ..Writer::default() }
    }

    pub fn one<T: Portable>(&mut self, value: &T) {
        T::write(&[value], self);
    }

    /// Whether values of this total size can be written. If not, `finish` fails.
    pub fn can_hold(&mut self, size: usize) -> bool {
        let check = || {
            memory::check_memory_for("the encoding", size, SCRATCH)?;
            memory::check_memory_in("the encoding", &self.bytes, size.saturating_mul(2))
        };
        self.shortage = self.shortage.take().or_else(|| check().err());
        self.shortage.is_none()
    }

    /// The body, once there is seen to be room to seal it too.
    pub fn finish(self) -> Result<Vec<u8>> {
        self.shortage.map_or_else(|| memory::check_memory("the encoding", self.bytes.len()), Err).map(|()| self.bytes)
    }

    /// Stores as few bytes of each word as the largest needs.
    fn words(&mut self, words: &[u64]) {
        let width = (words.iter().fold(1, |all, word| all | word).ilog2() / 8 + 1) as usize;
        self.bytes.push(width as u8);
        words.iter().for_each(|word| self.bytes.extend(&word.to_le_bytes()[..width]));
    }

    #[cold]
    #[inline(never)]
    pub fn field<S, F: Portable>(&mut self, name: &str, column: &[&S], field: fn(&S) -> &F) {
        self.named(name, &|writer| F::write(&column.iter().map(|item| field(item)).collect::<Vec<_>>(), writer));
    }

    pub fn named(&mut self, name: &str, write: &dyn Fn(&mut Self)) {
        if self.is_terse {
            return write(self);
        }
        self.bytes.push(name.len() as u8);
        self.bytes.extend(name.bytes().chain([0; 8]));
        let start = self.bytes.len();
        write(self);
        let length = (self.bytes.len() - start) as u64;
        self.bytes[start - 8..start].copy_from_slice(&length.to_le_bytes());
    }

    /// Writes a value's number, and has `write` follow it with the value the first time.
    pub fn shared<T: Any + Send + Sync>(&mut self, value: &Arc<T>, write: impl FnOnce(&mut Self)) {
        let next = self.shared.len() as u64;
        let number = self.shared.entry(Arc::as_ptr(value).addr()).or_insert_with(|| (next, value.clone())).0;
        self.words(&[number << 1 | u64::from(number == next)]);
        if number == next {
            write(self);
        }
    }

    fn lists<'a, T: Portable + 'a>(&mut self, lists: impl Iterator<Item = &'a [T]> + Clone) {
        if !self.can_hold(lists.clone().map(size_of_val).sum()) {
            return;
        }
        self.words(&lists.clone().map(|list| list.len() as u64).collect::<Vec<_>>());
        let items: Vec<&T> = lists.flatten().collect();
        if !(self.is_terse && items.is_empty()) {
            T::write(&items, self);
        }
    }
}

pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// What may stand in for omitted surfaces, by fingerprint.
    pub known: HashMap<u64, Shared>,
    shared: HashMap<u64, Shared>,
    /// The bytes that may still be allocated.
    allowance: usize,
    depth: u32,
    /// That of the format. Bytes of an earlier one may lack fields.
    version: u32,
    /// As in `Writer`.
    is_terse: bool,
    /// The names of the fields that are being read, from the outermost in.
    path: Vec<&'a [u8]>,
}

impl<'a> Reader<'a> {
    pub fn new(body: &'a [u8], version: u32) -> Self {
        let (allowance, known, shared) = (body.len().saturating_mul(GROWTH), HashMap::new(), HashMap::new());
        Reader { rest: body, known, shared, allowance, depth: 0, version, is_terse: false, path: Vec::new() }
    }

    /// For the bytes of `Writer::terse`.
    pub fn terse(self) -> Self {
        Reader { is_terse: true, ..self }
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    fn is_older(&self) -> bool {
        self.version < FORMAT_VERSION
    }

    /// Reads the one value that the body holds.
    pub fn whole<T: Portable + Blank>(mut self) -> Result<T> {
        let value = self.one()?;
        self.expect_end().map(|()| value)
    }

    pub fn expect_end(&self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            count => Err(self.damaged(format_args!("{count} are left over; expected none"))),
        }
    }

    #[cold]
    fn damaged(&self, fault: impl Display) -> Error {
        match self.path.join(&b'.') {
            path if path.is_empty() => damaged(fault),
            path => damaged(format_args!("in {}, {fault}", path.escape_ascii())),
        }
    }

    pub fn one<T: Portable + Blank>(&mut self) -> Result<T> {
        let mut value = T::blank();
        T::read(&mut [&mut value], self)?;
        Ok(value)
    }

    fn take(&mut self, count: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(count).ok().and_then(|count| self.rest.split_off(..count));
        taken.ok_or_else(|| self.damaged(format_args!("a part has {} left; expected {count}", self.rest.len())))
    }

    fn words(&mut self, count: usize) -> Result<Vec<u64>> {
        let width = self.take(1)?[0];
        if !(1..=8).contains(&width) {
            return Err(self.damaged(format_args!("a number is {width} wide; expected 1 to 8")));
        }
        Ok(self.take(count as u64 * u64::from(width))?.chunks(width.into()).map(little_endian).collect())
    }

    /// Calls `read` with each of a struct's `names` that the bytes have. An unknown one is refused, so a release
    /// that drops or renames a field cannot load the older samples until it says what becomes of it.
    pub fn fields(&mut self, names: &[&str], read: &mut dyn FnMut(&str, &mut Self) -> Result<()>) -> Result<()> {
        if self.is_terse {
            return match usize::from(self.take(1)?[0]) {
                count if count == names.len() => names.iter().try_for_each(|name| read(name, self)),
                count => Err(self.damaged(format_args!("a struct has {count} fields; expected {}", names.len()))),
            };
        }
        let mut missing = names.to_vec();
        for _ in 0..self.take(1)?[0] {
            let name = self.take(1).and_then(|length| self.take(length[0].into()))?;
            let Some(place) = missing.iter().position(|known| known.as_bytes() == name) else {
                return Err(self.damaged(format_args!("the field {} is unknown or given twice", name.escape_ascii())));
            };
            self.path.push(name);
            let column = self.take(8).and_then(|length| self.take(little_endian(length)))?;
            let rest = std::mem::replace(&mut self.rest, column);
            read(missing.remove(place), self)?;
            self.expect_end()?;
            self.rest = rest;
            self.path.pop();
        }
        match missing.first() {
            Some(name) if !self.is_older() => Err(self.damaged(format_args!("the field {name} is missing"))),
            _ => Ok(()),
        }
    }

    #[cold]
    #[inline(never)]
    pub fn field<S, F: Portable>(&mut self, column: &mut [&mut S], field: fn(&mut S) -> &mut F) -> Result<()> {
        F::read(&mut column.iter_mut().map(|item| field(item)).collect::<Vec<_>>(), self)
    }

    /// The inverse of [`Writer::shared`].
    pub fn shared<T: Any + Send + Sync>(&mut self, read: impl FnOnce(&mut Self) -> Result<Arc<T>>) -> Result<Arc<T>> {
        let word = self.words(1)?[0];
        if word & 1 == 1 && self.depth < DEEPEST {
            self.depth += 1;
            let value = read(self)?;
            self.depth -= 1;
            self.shared.insert(word >> 1, value);
        }
        let value = self.shared.get(&(word >> 1)).and_then(|value| value.clone().downcast().ok());
        value.ok_or_else(|| self.damaged(format_args!("shape {} is used but not given", word >> 1)))
    }

    /// Reads `count` lists of up to `longest` items, as their lengths and then all their items.
    fn lists<T: Portable + Blank>(
        &mut self,
        count: usize,
        longest: u64,
    ) -> Result<impl Iterator<Item = Vec<T>> + use<T>> {
        let lengths = self.words(count)?;
        let total = lengths.iter().fold(0_u64, |total, &length| total.saturating_add(length));
        let needed =
            usize::try_from(total.saturating_mul((size_of::<T>() + T::OWNED).max(8) as u64)).unwrap_or(usize::MAX);
        if needed > self.allowance || lengths.iter().any(|&length| length > longest) {
            return Err(self.damaged(format_args!("lists have {total} items; expected as few as the bytes can hold")));
        }
        self.allowance -= needed;
        memory::check_memory_for("loading", needed, SCRATCH)?;
        let mut items: Vec<T> = std::iter::repeat_with(T::blank).take(total as usize).collect();
        if !(self.is_terse && items.is_empty()) {
            T::read(&mut items.iter_mut().collect::<Vec<_>>(), self)?;
        }
        let mut items = items.into_iter();
        Ok(lengths.into_iter().map(move |length| items.by_ref().take(length as usize).collect()))
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Every field must be named, unless the list ends in `; ..`.
macro_rules! portable_fields {
    ($($(@[$($generics:tt)*])? $type:ty { $($field:ident),* $(,)? $(; $($others:tt)*)? })*) => {$(
        #[allow(unused_variables, reason = "a type may have no fields to store")]
        impl$(<$($generics)*>)? $crate::persist::Portable for $type {
            #[cold]
            fn write(column: &[&Self], writer: &mut $crate::persist::Writer) {
                let _every_field_is_named = |Self { $($field: _,)* $($($others)*)? }: &Self| ();
                writer.bytes.push(<[&str]>::len(&[$(stringify!($field)),*]) as u8);
                $(writer.field(stringify!($field), column, |item| &item.$field);)*
            }

            #[cold]
            fn read(column: &mut [&mut Self], reader: &mut $crate::persist::Reader) -> $crate::error::Result<()> {
                reader.fields(&[$(stringify!($field)),*], &mut |name, reader| match name {
                    $(stringify!($field) => reader.field(column, |item| &mut item.$field),)*
                    _ => unreachable!("it is one of the names"),
                })
            }
        }
    )*};
}
pub(crate) use portable_fields;

impl<T: Word> Portable for T {
    fn write(column: &[&Self], writer: &mut Writer) {
        writer.words(&column.iter().map(|value| value.to_stored_word()).collect::<Vec<_>>());
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        for (word, value) in reader.words(column.len())?.into_iter().zip(column) {
            **value = T::from_word(word)
                .ok_or_else(|| reader.damaged(format_args!("{word:#x} is out of range or not finite")))?;
        }
        Ok(())
    }
}

/// An array may gain elements from one version to the next.
impl<T: Portable, const N: usize> Portable for [T; N] {
    fn write(column: &[&Self], writer: &mut Writer) {
        writer.one(&N);
        T::write(&column.iter().copied().flatten().collect::<Vec<_>>(), writer);
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        let length: usize = reader.one()?;
        if length > N || length < N && !reader.is_older() {
            return Err(reader.damaged(format_args!("an array has {length} elements; expected {N}")));
        }
        T::read(&mut column.iter_mut().flat_map(|array| &mut array[..length]).collect::<Vec<_>>(), reader)
    }
}

impl Portable for Pack {
    fn write(column: &[&Self], writer: &mut Writer) {
        Portable::write(&column.iter().map(|pack| &pack.0).collect::<Vec<_>>(), writer);
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        reader.field(column, |pack| &mut pack.0)
    }
}

/// As the list of its bytes.
impl Portable for Name {
    fn write(column: &[&Self], writer: &mut Writer) {
        writer.lists(column.iter().map(|name| name.as_str().as_bytes()));
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        for (bytes, name) in reader.lists::<u8>(column.len(), size_of::<Name>() as u64 - 1)?.zip(column) {
            **name = Name::new(str::from_utf8(&bytes).map_err(|_| damaged("a name is not UTF-8"))?);
        }
        Ok(())
    }
}

/// Stands for a field whose column is passed over, whatever it holds.
#[derive(Default)]
pub(crate) struct Skipped;

impl Portable for Skipped {
    fn write(_: &[&Self], _: &mut Writer) {}

    fn read(_: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        reader.rest = &[];
        Ok(())
    }
}

/// Each owner gets a copy of its own. [`Writer::shared`] is for values that are worth sharing.
impl<T: Portable + Clone> Portable for Arc<T> {
    const OWNED: usize = size_of::<T>() + 2 * size_of::<usize>();

    fn write(column: &[&Self], writer: &mut Writer) {
        T::write(&column.iter().map(|value| &***value).collect::<Vec<_>>(), writer);
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        T::read(&mut column.iter_mut().map(|value| Arc::make_mut(value)).collect::<Vec<_>>(), reader)
    }
}

macro_rules! lists {
    ($($type:ty: $longest:expr, |$list:ident| $slice:expr, |$items:ident| $from:expr;)*) => {$(
        impl<T: Portable + Blank> Portable for $type {
            fn write(column: &[&Self], writer: &mut Writer) {
                writer.lists(column.iter().map(|$list| $slice));
            }

            fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
                reader.lists::<T>(column.len(), $longest)?.zip(column).for_each(|($items, list)| **list = $from);
                Ok(())
            }
        }
    )*};
}

lists! {
    Vec<T>: u32::MAX.into(), |list| list.as_slice(), |items| items;
    Box<[T]>: u32::MAX.into(), |list| &***list, |items| items.into();
    Tracked<T>: u32::MAX.into(), |list| &***list, |items| items.into();
    Option<T>: 1, |list| list.as_slice(), |items| items.into_iter().next();
}
