//! Runs the C programs in `programs/`, each of which checks itself.

use crate::compiler::{build_and_run, c99};
use crate::root;

macro_rules! programs {
    ($($name:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            let source = root().join(concat!("tests/interface/programs/", stringify!($name), ".c"));
            build_and_run(c99().args(["-Iexamples_c", "-D_POSIX_C_SOURCE=200809L"]), &source);
        }
    )*};
}

programs!(
    batches,
    drawing,
    float_mode,
    growing_structs,
    job_system,
    lifetimes,
    messages,
    round_trips,
    shapes,
    snapshots,
    threads
);
