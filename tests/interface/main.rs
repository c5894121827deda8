//! Tests of the C interface as C programs see it, and of the project's own structure.
#![cfg(unix)]

mod compiler;
#[path = "../../tools/xtask/src/declarations.rs"]
mod declarations;
mod header;
mod hosts;
mod layers;
mod manual;
mod misuse;
mod programs;
mod rust_surface;

use declarations::words;
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files with this extension anywhere under a folder of the project.
fn files_under(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_under(path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
