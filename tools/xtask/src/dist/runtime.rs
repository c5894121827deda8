//! The C runtime that a shared library needs on a player's machine.

use super::target::{System, Target};
use crate::{Result, execute};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The minor version of the oldest glibc that Unreal's toolchain and RHEL 8 have.
const USUAL_OLDEST_GLIBC: u32 = 28;

/// Links the isolated static library into a shared one, which then loads on any glibc as new as the sysroot's.
pub fn link_against(sysroot: &Path, archive: &Path, target: &Target, shared: &Path) -> Result {
    let folders = ["usr/lib64", "lib64", &format!("usr/lib/{}", target.triple.replace("-unknown", "")), "usr/lib"];
    let folder = folders.iter().map(|folder| sysroot.join(folder)).find(|folder| folder.join("libc.so").exists());
    let folder = folder.ok_or(format!("{} has no libc.so", sysroot.display()))?;
    let variable = format!("CARGO_TARGET_{}_LINKER", target.triple.to_uppercase().replace('-', "_"));
    let mut link = Command::new(env::var_os(variable).unwrap_or("cc".into()));
    // A compiler looks in its own system's folders before those of a sysroot.
    link.arg(format!("--sysroot={}", sysroot.display())).arg("-B").arg(&folder).arg("-L").arg(&folder);
    link.args(["-shared", "-Wl,-soname,libdolmen.so.1,--gc-sections,--no-undefined,-z,relro,-z,now,-z,noexecstack"]);
    link.arg("-Wl,--whole-archive").arg(archive).arg("-Wl,--no-whole-archive");
    execute(link.args(target.system_libraries()).arg("-o").arg(shared))
}

/// Says so if many machines could not load the library.
pub fn warn_of_needs(shared: &Path, target: &Target) -> Result {
    let bytes = fs::read(shared)?;
    let names = || bytes.split(|&byte| byte == 0);
    let minor = |name: &[u8]| str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?.parse::<u32>().ok();
    if let Some(minor) = names().filter_map(minor).max().filter(|&minor| minor > USUAL_OLDEST_GLIBC) {
        eprintln!("note: this shared library needs glibc 2.{minor}; to ship to older systems, give --sysroot");
    }
    if target.system == System::Msvc && names().any(|name| name.eq_ignore_ascii_case(b"vcruntime140.dll")) {
        eprintln!(
            "note: this DLL needs the Visual C++ redistributable; add `-C target-feature=+crt-static` to RUSTFLAGS"
        );
    }
    Ok(())
}
