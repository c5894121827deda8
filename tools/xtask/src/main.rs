//! The project's chores. Each command is one file and one line of `COMMANDS`.

mod abi;
mod bench;
mod cpp;
mod csharp;
mod declarations;
mod demo;
mod dist;
mod files;
mod header;
mod papers;
mod reference;
mod testbed;
mod unity;
mod unreal;

use declarations::words;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
/// Takes the arguments that follow the command's name.
type Run = fn(&[String]) -> Result;

const COMMANDS: &[(&str, &str, Run)] = &[
    ("demo", "build the library and run C programs on it", demo::run),
    ("install", "put the headers, libraries and package files in a folder (try --help)", dist::install),
    ("dist", "make an archive of those, and the plugins, in target/dist (try --help)", dist::run),
    ("plugins", "pack only the plugins, with the targets that are in target/dist", dist::plugins),
    ("godot", "make only the Godot addon and its sample, in target/dist (try --help)", dist::godot),
    ("header", "generate include/dolmen.h, and all that is made from it", header::run),
    ("abi", "check, append to or freeze the table of the binary interface", abi::run),
    ("testbed", "see and handle the scenes in a window (try --help)", testbed::run),
    ("pictures", "remake the pictures in docs/images", testbed::pictures),
    ("bench", "compare dolmen with other engines (try --help)", bench::run),
    ("papers", "rerun the papers' experiments for docs/papers.md", papers::run),
    ("unreal", "check the Unreal plugin, as far as that goes without the engine", unreal::check),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some((name, _, run)) = COMMANDS.iter().find(|command| arguments.first().is_some_and(|name| name == command.0))
    else {
        eprintln!("usage: cargo xtask <command>");
        for (name, summary, _) in COMMANDS {
            eprintln!("  {name:<10} {summary}");
        }
        return ExitCode::FAILURE;
    };
    if let Err(error) = run(&arguments[1..]) {
        eprintln!("cargo xtask {name}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The top folder of the project.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask lies in tools/")
}

/// Where Cargo builds.
fn target_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The library's version, which is the first in the manifest.
fn version() -> Result<String> {
    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let quoted =
        manifest.lines().find_map(|line| line.strip_prefix("version = ")).ok_or("Cargo.toml has no version")?;
    Ok(quoted.trim_matches('"').into())
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// As [`execute`], and returns what the program printed.
fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.current_dir(root()).stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
    if output.status.success() {
        Ok(String::from_utf8(output.stdout)?)
    } else {
        Err(format!("{program} failed").into())
    }
}

/// Runs a program in the project's top folder, and fails if it does.
fn execute(command: &mut Command) -> Result {
    let program = command.get_program().display().to_string();
    let status = command.current_dir(root()).status().map_err(|error| format!("cannot run {program}: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("{program} failed ({status})").into()) }
}
