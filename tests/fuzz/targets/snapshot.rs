//! Any bytes with a fitting checksum give an error, or a world that is whole and stays so.
#![no_main]

use dolmen::{Cause, Point, Snapshot};
use dolmen_fuzz::{exercise, resealed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Snapshot::from_bytes(&resealed(b"DOLMSNAP", bytes), None) {
        Ok(snapshot) => simulate(&snapshot),
        Err(error) => assert!(matches!(error.cause(), Cause::Damaged | Cause::Incompatible), "{error}"),
    }
});

fn simulate(snapshot: &Snapshot) {
    let mut world = exercise::empty_world();
    world.restore(snapshot);
    exercise::queries(&world, Point::default());
    exercise::steps(&mut world, 2);
    exercise::read_and_write_back(&mut world);
    exercise::replace_bodies(&mut world);
    exercise::steps(&mut world, 1);
}
