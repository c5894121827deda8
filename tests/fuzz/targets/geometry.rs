//! Any bytes with a fitting checksum give an error, or a shape that can be simulated.
#![no_main]

use dolmen::{Cause, Geometry, Vec3};
use dolmen_fuzz::{exercise, resealed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Geometry::from_bytes(&resealed(b"DOLMGEOM", bytes)) {
        // The samples' shapes are 4 m apart along x. The checksum's place is free to choose among them.
        Ok(geometry) => exercise::geometry(&geometry, Vec3::new(4.0 * f32::from(bytes[12] % 10), 0.5, 0.1)),
        Err(error) => assert!(matches!(error.cause(), Cause::Damaged | Cause::Incompatible), "{error}"),
    }
});
