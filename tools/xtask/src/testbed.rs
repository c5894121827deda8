//! `cargo xtask testbed [option...]` and `cargo xtask pictures`.

use crate::{Result, cargo, root};
use std::env;
use std::process::Command;

pub fn run(arguments: &[String]) -> Result {
    start(cargo(), arguments)
}

pub fn pictures(_: &[String]) -> Result {
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|at| !at.is_empty()));
    let mut command = cargo();
    // Without either, the testbed says what to install.
    if cfg!(target_os = "linux") && !has_display && Command::new("xvfb-run").arg("--help").output().is_ok() {
        command = Command::new("xvfb-run");
        command.arg("-a").arg(cargo().get_program());
    }
    start(command, &["--pictures".into(), root().join("docs/images").display().to_string()])
}

/// It runs in the caller's folder, where the caller's relative paths lead.
fn start(mut cargo: Command, arguments: &[String]) -> Result {
    cargo.args(["run", "--profile", "testbed", "--manifest-path"]).arg(root().join("tools/testbed/Cargo.toml"));
    let status = cargo.arg("--").args(arguments).status()?;
    if status.success() { Ok(()) } else { Err(format!("the testbed failed ({status})").into()) }
}
