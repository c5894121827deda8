//! Hands the libraries in `target/dist` to the packers of the Unity and Unreal plugins.

use super::notices::{NOTICES, RUST_NOTICES};
use super::{DOCUMENTS, Target, output_folder};
use crate::files::copy;
use crate::{Result, root, unity, unreal, version};
use std::fs;
use std::path::{Path, PathBuf};

type Pack = fn(&[(&str, PathBuf)], &Path) -> Result;

/// Each one's packer, its folder, and the folder in that for notices. Unity does not import one that ends in `~`.
const PLUGINS: [(Pack, &str, &str); 2] = [
    (unity::pack, "unity/org.dolmen.physics", "Notices~"),
    (unreal::pack, "unreal/Dolmen", "Source/ThirdParty/Notices"),
];

/// Packs the plugins with every target that lies unpacked in `target/dist`.
pub fn run(_: &[String]) -> Result {
    let prefixes = current_prefixes()?;
    let mut libraries = Vec::new();
    for (target, prefix) in &prefixes {
        let paths = [target.static_library().1, "lib/dolmen.lib"].into_iter();
        let paths = paths.chain(target.shared_library().map(|library| library.1)).map(|path| prefix.join(path));
        libraries.extend(paths.filter(|path| path.exists()).map(|path| (target.triple.as_str(), path)));
    }
    let triples: Vec<&str> = prefixes.iter().map(|(target, _)| target.triple.as_str()).collect();
    for (pack, folder, notices) in PLUGINS {
        let folder = output_folder().join(folder);
        pack(&libraries, &folder)?;
        for (target, prefix) in &prefixes {
            for name in [NOTICES, RUST_NOTICES] {
                copy(&prefix.join(DOCUMENTS).join(name), &folder.join(notices).join(&target.triple).join(name))?;
            }
        }
        println!("made {} from {}", folder.display(), triples.join(", "));
    }
    Ok(())
}

/// In order of their names, so that MSVC's DLL replaces MinGW's in a plugin.
fn current_prefixes() -> Result<Vec<(Target, PathBuf)>> {
    let start = format!("dolmen-{}-", version()?);
    let header = |folder: &Path| fs::read_to_string(folder.join("include/dolmen.h")).map(|text| text.replace('\r', ""));
    let mut prefixes = Vec::new();
    for entry in fs::read_dir(output_folder()).into_iter().flatten() {
        let (name, path) = entry.map(|entry| (entry.file_name().display().to_string(), entry.path()))?;
        let Some(triple) = name.strip_prefix(&start).filter(|_| path.is_dir()) else { continue };
        if header(&path).ok() == Some(header(root())?) {
            prefixes.push((Target::new(triple.into()), path));
        } else {
            eprintln!("leaving out {name}, which was built from another header");
        }
    }
    prefixes.sort_by(|a, b| a.1.cmp(&b.1));
    if prefixes.is_empty() { Err("target/dist has no library; run `cargo xtask dist`".into()) } else { Ok(prefixes) }
}
