//! What to build, and the build itself.

use super::target::{System, Target};
use crate::{Result, cargo, execute, target_folder};
use std::path::{PathBuf, absolute};

const USAGE: &str = "the options are
  --prefix FOLDER      where `install` puts the files
  --target TRIPLE      a Rust target; the default is this machine
  --profile NAME       a Cargo profile; the default is release
  --target-dir FOLDER  where Cargo builds
  --from FOLDER        build nothing, and take the libraries that Cargo left in this folder
  --sysroot FOLDER     link Linux's shared library against the glibc in this folder
  --godot              have `dist` make the Godot addon too
  --static-only        leave out the shared library, which needs the target's linker";

pub struct Options {
    pub prefix: Option<PathBuf>,
    pub target: Target,
    pub has_shared: bool,
    pub sysroot: Option<PathBuf>,
    pub has_godot: bool,
    pub is_cross: bool,
    pub profile: String,
    pub build_folder: PathBuf,
    from: Option<PathBuf>,
}

impl Options {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let (mut prefix, mut triple, mut from, mut is_static_only) = (None, None, None, false);
        let (mut profile, mut build_folder, mut sysroot) = ("release".to_string(), target_folder(), None);
        let (mut arguments, mut has_godot) = (arguments.iter(), false);
        while let Some(option) = arguments.next() {
            let mut value = || arguments.next().cloned().ok_or(format!("{option} needs a value"));
            match option.as_str() {
                "--prefix" => prefix = Some(absolute(value()?)?),
                "--target" => triple = Some(value()?),
                "--profile" => profile = value()?,
                "--target-dir" => build_folder = absolute(value()?)?,
                "--from" => from = Some(absolute(value()?)?),
                "--sysroot" => sysroot = Some(absolute(value()?)?),
                "--godot" => has_godot = true,
                "--static-only" => is_static_only = true,
                "--help" => return Err(USAGE.into()),
                _ => return Err(format!("{option} is unknown; {USAGE}").into()),
            }
        }
        let is_cross = triple.is_some();
        let target = triple.map_or_else(Target::host, |triple| Ok(Target::new(triple)))?;
        let has_shared = !is_static_only && target.shared_library().is_some();
        if sysroot.is_some() && target.system != System::Linux {
            return Err("--sysroot is only for Linux".into());
        }
        Ok(Options { prefix, target, has_shared, sysroot, has_godot, is_cross, profile, build_folder, from })
    }

    /// The folder that holds Cargo's libraries, which are built first unless they were given.
    pub fn built_libraries(&self) -> Result<PathBuf> {
        if let Some(folder) = &self.from {
            return Ok(folder.clone());
        }
        let (mut command, mut folder) = (cargo(), self.build_folder.clone());
        // Cargo drops link-time optimization when it also builds the `rlib`.
        command.args([
            "rustc",
            "--lib",
            "--crate-type",
            if self.has_shared { "cdylib,staticlib" } else { "staticlib" },
        ]);
        command.args(["--features", "decomposition"]);
        command.args(["--locked", "--package", "dolmen", "--profile", &self.profile, "--target-dir"]).arg(&folder);
        if self.is_cross {
            command.args(["--target", &self.target.triple]);
            folder.push(&self.target.triple);
        }
        execute(&mut command)?;
        Ok(folder.join(if self.profile == "dev" { "debug" } else { &self.profile }))
    }
}
