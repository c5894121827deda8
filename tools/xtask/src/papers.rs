//! Reruns the papers' experiments, and rewrites the plots and measured tables of `docs/papers.md`.

use crate::{Result, cargo, execute};

/// The arguments, if any, name the experiments to run.
pub fn run(arguments: &[String]) -> Result {
    execute(cargo().args(["run", "--release", "--package=dolmen-papers", "--"]).args(arguments))
}
