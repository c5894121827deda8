//! `cargo xtask godot`: the addon that makes dolmen a physics server of Godot.

use super::options::Options;
use super::target::{System, Target};
use super::{notices, output_folder};
use crate::files::{copy, write};
use crate::{Result, cargo, execute, root};
use std::fs;
use std::path::Path;

const MANIFEST: &str = "bindings/godot/Cargo.toml";

pub fn run(arguments: &[String]) -> Result {
    pack(&Options::parse(arguments)?)
}

/// Adds one target's library to the addon, which keeps those of the others.
pub fn pack(options: &Options) -> Result {
    let (target, addon) = (&options.target, output_folder().join("godot/addons/dolmen"));
    let (_, file) = library(target).ok_or(format!("the Godot addon is not made for {}", target.triple))?;
    // Its profiles are its own, so it would only rebuild what the library left in the same folder.
    let mut folder = options.build_folder.join("godot");
    let mut command = cargo();
    command.args(["build", "--manifest-path", MANIFEST, "--profile", &options.profile, "--target-dir"]).arg(&folder);
    command.env("DOLMEN_C_LIBRARY", "0");
    if options.is_cross {
        command.args(["--target", &target.triple]);
        folder.push(&target.triple);
    }
    execute(&mut command)?;
    folder.push(if options.profile == "dev" { "debug" } else { &options.profile });

    let own = addon.join("bin").join(&target.triple);
    copy(&folder.join(file), &own.join(file))?;
    notices::write_for(&own, target, MANIFEST, "dolmen-godot")?;
    write(&addon.join("dolmen.gdextension"), description(&addon)?)?;
    copy(&root().join("docs/godot.md"), &addon.join("README.md"))?;

    let sample = output_folder().join("godot/crane");
    copy(&root().join("bindings/godot/sample"), &sample)?;
    copy(&addon, &sample.join("addons/dolmen"))?;
    println!("made {}, and the sample {}", addon.display(), sample.display());
    Ok(())
}

/// The feature tags under which Godot loads a target's library, and its name from Cargo.
fn library(target: &Target) -> Option<(String, &'static str)> {
    let (system, file) = match target.system {
        System::Linux => ("linux", "libdolmen_godot.so"),
        System::Android => ("android", "libdolmen_godot.so"),
        System::MacOs => ("macos", "libdolmen_godot.dylib"),
        System::Msvc | System::MinGw => ("windows", "dolmen_godot.dll"),
        System::Ios | System::Wasm => return None,
    };
    let processors = [("x86_64", "x86_64"), ("aarch64", "arm64"), ("i686", "x86_32"), ("armv7", "arm32")];
    let (_, processor) = processors.iter().find(|(start, _)| target.triple.starts_with(start))?;
    Some((format!("{system}.{processor}.single"), file))
}

/// Lists every library in the addon. In order of their names, so that MSVC's DLL replaces MinGW's.
fn description(addon: &Path) -> Result<String> {
    let mut triples = Vec::new();
    for entry in fs::read_dir(addon.join("bin"))? {
        triples.push(entry?.file_name().display().to_string());
    }
    triples.sort();
    let mut text = fs::read_to_string(root().join("bindings/godot/addon/dolmen.gdextension"))?;
    for target in triples.into_iter().map(Target::new) {
        if let Some((tags, file)) = library(&target) {
            text += &format!("{tags} = \"bin/{}/{file}\"\n", target.triple);
        }
    }
    Ok(text)
}
