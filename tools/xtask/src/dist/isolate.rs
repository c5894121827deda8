//! Keeps the static library's copy of Rust's standard library to itself.
//!
//! Every Rust static library defines the same symbols for panics and allocation. Two in one program either fail to
//! link, or share one allocator.

use super::archive;
use super::target::{System, Target};
use super::toolchain::{linker, objcopy};
use crate::{Result, execute};
use object::read::archive::ArchiveFile;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Sections that only Rust's own link-time optimizer reads.
const BITCODE: [&str; 4] = [".llvmbc", ".llvmcmd", "__LLVM,__bitcode", "__LLVM,__cmdline"];

/// What unwinding calls for each Rust frame, as Mach-O spells it. An Apple program may have only three such routines,
/// and C++ and Objective-C take two. So ours keeps its name, and gives way to that of another Rust library.
const APPLE_PERSONALITY: &str = "_rust_eh_personality";

/// The bytes of a static library that offers only `functions`. It works in the folder `scratch`.
pub fn static_library(built: &Path, functions: &[String], target: &Target, scratch: &Path) -> Result<Vec<u8>> {
    match target.system {
        System::Linux | System::Android => prelink(built, functions, scratch),
        System::MacOs | System::Ios | System::MinGw => rename(built, &fs::read(built)?, target, scratch),
        System::Msvc => rename_around_imports(built, target, scratch),
        // No tool edits the symbols of a WebAssembly object.
        System::Wasm => Ok(fs::read(built)?),
    }
}

/// Links what the functions use into one object, and makes all its other symbols local.
fn prelink(built: &Path, functions: &[String], scratch: &Path) -> Result<Vec<u8>> {
    let object = scratch.join("dolmen.o");
    let mut link = linker("gnu")?;
    // Left in groups, some sections would give way to another library's of the same name, whose symbols are not ours.
    // `--gc-sections` would drop the unwind tables here. Each function keeps its section, for the host's linker to drop.
    link.args(["--relocatable", "--force-group-allocation"]);
    execute(link.args(functions.iter().map(|name| format!("-u{name}"))).arg(built).arg("-o").arg(&object))?;
    let mut copy = objcopy()?;
    copy.args(BITCODE[..2].iter().flat_map(|name| ["-R", name]));
    execute(copy.args(["--strip-debug", "--wildcard", "--keep-global-symbol=dolmen_*"]).arg(&object))?;
    Ok(archive::of_one("dolmen.o", &fs::read(object)?, functions))
}

/// Where the linker cannot make one object of many, Rust's symbols get a suffix instead. `indexed` is an archive whose
/// index lists them.
fn rename(library: &Path, indexed: &[u8], target: &Target, scratch: &Path) -> Result<Vec<u8>> {
    let mut names = BTreeSet::new();
    for symbol in ArchiveFile::parse(indexed)?.symbols()?.ok_or("the static library has no index")? {
        names.insert(String::from_utf8_lossy(symbol?.name()));
    }
    let is_from_rust = |name: &str| ["_ZN", "_RN", "_RI", "rust_", "anon."].iter().any(|mark| name.contains(mark));
    // The parts of a MinGW import stub are named after the folder that they were built in.
    let is_import = |name: &str| name.contains("_dll_imports_");
    let names = names.iter().filter(|name| is_from_rust(name) && !is_import(name));
    let is_apple = matches!(target.system, System::MacOs | System::Ios);
    let names = names.filter(|name| !is_apple || *name != APPLE_PERSONALITY);
    let (list, renamed) = (scratch.join("renames.txt"), scratch.join("renamed.a"));
    fs::write(&list, names.map(|name| format!("{name} {name}.dolmen\n")).collect::<String>())?;
    let bitcode = if is_apple { &BITCODE[2..] } else { &BITCODE[..2] };
    let mut copy = objcopy()?;
    copy.args(bitcode.iter().flat_map(|name| ["-R", name]));
    copy.args(is_apple.then(|| format!("--weaken-symbol={APPLE_PERSONALITY}")));
    execute(copy.arg("--redefine-syms").args([&list, library, &renamed]))?;
    Ok(fs::read(renamed)?)
}

/// An MSVC library also holds import records, which are not objects and cannot go through `objcopy`.
fn rename_around_imports(built: &Path, target: &Target, scratch: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(built)?;
    let (mut objects, mut imports) = (Vec::new(), Vec::new());
    for (number, member) in ArchiveFile::parse(&*bytes)?.members().enumerate() {
        let member = member?;
        let is_import = member.name().ends_with(b".dll");
        // A linker groups the parts of an import by the name of their member, so they keep it.
        let name = if is_import { String::from_utf8(member.name().into())? } else { format!("{number}.obj") };
        let list = if is_import { &mut imports } else { &mut objects };
        list.push((name, member.data(&*bytes)?));
    }
    let [plain, renamed, kept, whole] = ["plain", "renamed", "imports", "whole"].map(|name| scratch.join(name));
    fs::write(&plain, archive::without_index(&objects))?;
    fs::write(&renamed, rename(&plain, &bytes, target, scratch)?)?;
    fs::write(&kept, archive::without_index(&imports))?;
    execute(linker("link")?.arg("/lib").arg(format!("/out:{}", whole.display())).args([renamed, kept]))?;
    Ok(fs::read(whole)?)
}
