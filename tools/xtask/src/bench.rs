//! `cargo xtask bench`: compares dolmen with other engines. See `benchmarks/comparison/README.md`.

use crate::{Result, cargo, execute, target_folder};
use std::env::consts;

pub fn run(arguments: &[String]) -> Result {
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    if has("--charts") {
        return execute(cargo().args(["run", "--package=dolmen-papers", "--"]).args(arguments));
    }
    let target = target_folder();
    let mut comparison = cargo();
    comparison.args(["run", "--release", "--manifest-path=benchmarks/comparison/Cargo.toml"]);
    comparison.arg("--config=benchmarks/comparison/.cargo/config.toml");
    comparison.arg("--target-dir").arg(target.join("bench")).arg("--").args(arguments);
    if !["--library", "--show", "--help"].into_iter().any(has) {
        let build = ["build", "--release", "--package=dolmen", "--features=decomposition", "--target-dir"];
        execute(cargo().args(build).arg(&target))?;
        comparison.arg("--library").arg(target.join(format!("release/libdolmen{}", consts::DLL_SUFFIX)));
    }
    execute(&mut comparison)
}
