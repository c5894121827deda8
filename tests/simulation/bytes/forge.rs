//! Alters a snapshot's bytes, and keeps their checksum fitting.

use super::*;
use std::ops::Range;

pub const HEADER: usize = 24;

pub fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[HEADER..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// Where the column of a field is, such as `state.pairs.free`. Each name is the first one in the column before it.
pub fn column(bytes: &[u8], path: &str) -> Range<usize> {
    path.split('.').fold(HEADER..bytes.len(), |within, name| {
        let label = [&[name.len() as u8], name.as_bytes()].concat();
        let found = bytes[within.clone()].windows(label.len()).position(|window| window == label);
        let start = within.start + found.unwrap_or_else(|| panic!("{path} has no {name}")) + label.len() + 8;
        start..start + u64::from_le_bytes(bytes[start - 8..start].try_into().unwrap()) as usize
    })
}

/// Writes over the last bytes of a column, which are those of its last number, or the high ones of it.
pub fn forged(bytes: &[u8], path: &str, ending: &[u8]) -> Vec<u8> {
    let (mut bytes, end) = (bytes.to_vec(), column(bytes, path).end);
    assert_ne!(&bytes[end - ending.len()..end], ending, "{path} has that already");
    bytes[end - ending.len()..end].copy_from_slice(ending);
    resealed(bytes)
}

/// Bytes of simulation version 0, which no release has. Their private section is then skipped.
pub fn foreign(snapshot: &Snapshot, flags: u32) -> Vec<u8> {
    forged(&snapshot.to_bytes(flags).unwrap(), "simulation_version", &[0])
}
