//! The linker and object tools that come with Rust. They handle every target, so users install no others.

use crate::{Result, output_of};
use std::env;
use std::path::PathBuf;
use std::process::Command;

/// What `rustc --print` says.
pub fn ask(question: &[&str]) -> Result<String> {
    Ok(output_of(Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--print").args(question))?
        .trim()
        .into())
}

pub fn sysroot() -> Result<PathBuf> {
    Ok(ask(&["sysroot"])?.into())
}

/// `flavor` is `gnu` for ELF, or `link` for Windows.
pub fn linker(flavor: &str) -> Result<Command> {
    let mut command = tool("rust-lld", "lld")?;
    command.args(["-flavor", flavor]);
    Ok(command)
}

pub fn objcopy() -> Result<Command> {
    tool("rust-objcopy", "llvm-objcopy")
}

/// A Linux distribution's Rust may lack the tool, and leave it to LLVM's package under the `usual` name.
fn tool(name: &str, usual: &str) -> Result<Command> {
    let path = PathBuf::from(ask(&["target-libdir"])?).with_file_name("bin").join(name);
    if !path.with_extension(env::consts::EXE_EXTENSION).exists() {
        return Ok(Command::new(usual));
    }
    let mut command = Command::new(path);
    let libraries = sysroot()?.join("lib");
    command.env("LD_LIBRARY_PATH", &libraries).env("DYLD_FALLBACK_LIBRARY_PATH", &libraries);
    Ok(command)
}
