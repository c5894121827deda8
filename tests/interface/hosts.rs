//! Runs the C programs in `hosts/`, which watch and limit their own process.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::compiler::{build_and_run, c99, run, scratch, shared_library};
use crate::root;
use std::process::Command;

fn compiler() -> Command {
    let mut compiler = c99();
    compiler.args(["-Iexamples_c", "-Itests/interface/programs", "-D_GNU_SOURCE"]);
    compiler
}

fn reload(mode: &str) {
    let program = scratch().join(format!("reload_{mode}"));
    run(compiler().args(["tests/interface/hosts/reload.c", "-ldl", "-pthread", "-o"]).arg(&program));
    print!("{}", run(Command::new(program).arg(shared_library()).arg(mode)));
}

#[test]
fn host_1_with_the_library_kept() {
    reload("keep");
}

#[test]
fn host_1_with_the_library_unloaded() {
    reload("unload");
}

#[test]
fn calls_are_refused_when_the_system_has_no_memory() {
    build_and_run(&mut compiler(), &root().join("tests/interface/hosts/scarcity.c"));
}

#[test]
fn a_forked_child_steps_and_destroys_a_threaded_world() {
    build_and_run(&mut compiler(), &root().join("tests/interface/hosts/fork.c"));
}
