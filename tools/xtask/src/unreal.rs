//! Packs the Unreal plugin: its sources, the headers and the native libraries.

mod check;
mod reflection;

use crate::files::{copy, write};
use crate::{Result, root};
pub use check::run as check;
use std::fs;
use std::path::{Path, PathBuf};

const SOURCES: &str = "bindings/unreal/Dolmen";
const LIBRARY_MODULE: &str = "Source/ThirdParty/DolmenLibrary";

/// A part of a Rust target's name, and the folder and files that `DolmenLibrary.Build.cs` expects for it.
const PLATFORMS: [(&str, &str, &[&str]); 5] = [
    ("-windows-", "Win64", &["dolmen.dll", "dolmen.lib"]),
    ("-linux-gnu", "Linux", &["libdolmen.so", "libdolmen.so.1"]),
    ("-darwin", "Mac", &["libdolmen.dylib"]),
    ("-android", "Android", &["libdolmen.a"]),
    ("aarch64-apple-ios", "IOS", &["libdolmen.a"]),
];
const PROCESSORS: [(&str, &str); 2] = [("x86_64-", "x64"), ("aarch64-", "arm64")];

/// Makes the folder `destination` the plugin. Each library is a Rust target with a file of its archive, where
/// `dolmen.lib` is the DLL's import library. Files that Unreal does not use are passed over.
pub fn pack(libraries: &[(&str, PathBuf)], destination: &Path) -> Result {
    if destination.exists() {
        fs::remove_dir_all(destination)?;
    }
    let module = destination.join(LIBRARY_MODULE);
    copy(&root().join(SOURCES), destination)?;
    copy(&root().join("include"), &module.join("include"))?;
    for (target, library) in libraries.iter().filter(|(target, _)| !target.ends_with("-sim")) {
        let platform = PLATFORMS.iter().find(|platform| target.contains(platform.0));
        let processor = PROCESSORS.iter().find(|processor| target.starts_with(processor.0));
        let Some(((_, platform, names), (_, processor))) = platform.zip(processor) else { continue };
        // The linker wants one name for a Linux library, and the loader the other.
        let given = library.file_name().unwrap_or_default().to_string_lossy();
        for name in names.iter().filter(|name| name.trim_end_matches(".1") == given.trim_end_matches(".1")) {
            write(&module.join(format!("lib/{platform}/{processor}/{name}")), fs::read(library)?)?;
        }
    }
    Ok(())
}

/// In order of their paths.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_under(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}
