//! Runs the C programs in `programs/`, each of which checks itself.

use crate::compiler::{build_and_run, c99, cpp17};
use crate::root;

#[test]
fn the_cpp_wrapper() {
    let source = root().join("tests/interface/programs/wrapper.cpp");
    build_and_run(cpp17().args(["-Wconversion", "-Wshadow", "-Wold-style-cast"]), &source);
}

#[test]
fn the_network_example() {
    build_and_run(cpp17().args(["-Wconversion", "-Wshadow"]), &root().join("examples_c/network.cpp"));
}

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
    allocator,
    background,
    batches,
    commands,
    crowd,
    drawing,
    float_mode,
    gameplay,
    growing_structs,
    job_system,
    lifetimes,
    limits,
    messages,
    profiler,
    round_trips,
    shapes,
    snapshots,
    threads
);
