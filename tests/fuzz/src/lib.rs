//! What the fuzz targets share. `docs/fuzzing.md` says how to run them.

pub mod cloud;
pub mod exercise;

/// Gives any bytes a header that fits them, so that the fuzzer gets past the checksum. Those of format 1 stay so.
pub fn resealed(magic: &[u8; 8], bytes: &[u8]) -> Vec<u8> {
    const HEADER: usize = 24;
    let body = bytes.get(HEADER..).unwrap_or_default();
    let (checksum, length) = (crc32fast::hash(body), body.len() as u64);
    let version = if bytes.get(8) == Some(&1) { 1 } else { dolmen::FORMAT_VERSION };
    [&magic[..], &version.to_le_bytes(), &checksum.to_le_bytes(), &length.to_le_bytes(), body].concat()
}
