//! The header of portable bytes: what they hold, their version, a checksum and their length.

use super::Reader;
use crate::api::FORMAT_VERSION;
use crate::error::{Cause, Error, Result};
use std::fmt::Display;

const HEADER: usize = 24;

#[derive(Clone, Copy)]
pub(crate) struct Contents {
    magic: &'static [u8; 8],
    name: &'static str,
}

impl Contents {
    pub const SNAPSHOT: Self = Contents { magic: b"DOLMSNAP", name: "snapshot" };
    pub const GEOMETRY: Self = Contents { magic: b"DOLMGEOM", name: "geometry" };
    pub const BODY_STATES: Self = Contents { magic: b"DOLMBODY", name: "list of body states" };
    pub const CALLS: Self = Contents { magic: b"DOLMCALL", name: "recording" };
    pub const ANSWERS: Self = Contents { magic: b"DOLMANSW", name: "recording" };

    pub fn are_in(self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic)
    }
}

#[cold]
pub(crate) fn damaged(fault: impl Display) -> Error {
    Error::new(Cause::Damaged, format_args!("bytes are damaged: {fault}"))
}

/// For the error of a check on what was loaded.
pub(crate) fn as_damage(error: Error) -> Error {
    if error.cause() == Cause::OutOfMemory { error } else { damaged(error) }
}

pub(crate) fn seal(contents: Contents, body: &[u8]) -> Vec<u8> {
    let (checksum, length) = (crc32fast::hash(body), body.len() as u64);
    [&contents.magic[..], &FORMAT_VERSION.to_le_bytes(), &checksum.to_le_bytes(), &length.to_le_bytes(), body].concat()
}

/// Takes the first of some sealed bytes that lie one after another, unless it is cut short.
pub(crate) fn take_sealed<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u64::from_le_bytes(*bytes.first_chunk::<HEADER>()?.last_chunk()?);
    bytes.split_off(..usize::try_from(length).ok()?.checked_add(HEADER)?)
}

/// Returns a reader of the body.
pub(crate) fn open(contents: Contents, bytes: &[u8]) -> Result<Reader<'_>> {
    let Some((header, body)) = bytes.split_first_chunk::<HEADER>() else {
        return Err(damaged(format_args!("there are {}; expected at least {HEADER}", bytes.len())));
    };
    let number = |from: usize, to: usize| header[from..to].iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let (magic, version, checksum, length) = (&header[..8], number(8, 12), number(12, 16), number(16, 24));
    if magic != contents.magic || version == 0 {
        let (found, name) = (magic.escape_ascii(), contents.name);
        return Err(damaged(format_args!("they start with \"{found}\", version {version}; expected a dolmen {name}")));
    }
    if version > FORMAT_VERSION.into() {
        let message = format_args!("bytes are of format version {version}; expected at most {FORMAT_VERSION}");
        return Err(Error::new(Cause::NewerFormat, message));
    }
    if length != body.len() as u64 {
        return Err(damaged(format_args!("{} follow the header; expected {length}", body.len())));
    }
    match crc32fast::hash(body) {
        found if u64::from(found) == checksum => Ok(Reader::new(body, version as u32)),
        found => Err(damaged(format_args!("their checksum is {found:#010x}; expected {checksum:#010x}"))),
    }
}
