//! `cargo xtask install`, `dist` and `plugins`: the library in the forms that its users take.

mod archive;
mod godot;
mod isolate;
mod notices;
mod options;
mod plugins;
mod prefix;
mod runtime;
mod target;
mod toolchain;

use crate::files::copy;
use crate::{Result, execute, root, version};
pub use godot::run as godot;
use options::Options;
pub use plugins::run as plugins;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
pub use target::Target;

const DOCUMENTS: &str = "share/doc/dolmen";

/// Lays the headers, libraries and package files out under a folder.
pub fn install(arguments: &[String]) -> Result {
    let options = Options::parse(arguments)?;
    let folder = options.prefix.as_ref().ok_or("name a folder with --prefix")?;
    prefix::fill(folder, &options.built_libraries()?, &options)?;
    println!("installed dolmen {} in {}", version()?, folder.display());
    Ok(())
}

/// Makes one target's archive, and then the plugins.
pub fn run(arguments: &[String]) -> Result {
    let options = Options::parse(arguments)?;
    if options.prefix.is_some() {
        return Err("--prefix belongs to `cargo xtask install`".into());
    }
    let built = options.built_libraries()?;
    let name = format!("dolmen-{}-{}", version()?, options.target.triple);
    let folder = output_folder().join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    prefix::fill(&folder, &built, &options)?;
    let documents = folder.join(DOCUMENTS);
    notices::write_to(&documents, &options.target)?;
    copy(&root().join("README.md"), &documents.join("README.md"))?;
    // The manual links to the headers.
    for name in ["docs", "examples_c", "include"] {
        copy(&root().join(name), &documents.join(name))?;
    }

    let archive = output_folder().join(format!("{name}.tar.gz"));
    // The tar of Git for Windows takes a drive letter in the archive's name for a remote host.
    let mut tar = Command::new("tar");
    execute(tar.args(["-czf", "-", "-C"]).arg(output_folder()).arg(name).stdout(fs::File::create(&archive)?))?;
    println!("made {}", archive.display());
    if options.has_godot {
        godot::pack(&options)?;
    }
    plugins(&[])
}

fn output_folder() -> PathBuf {
    crate::target_folder().join("dist")
}
