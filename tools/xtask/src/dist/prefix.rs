//! The usual folders of a C library. No file names its own place, so the whole can be moved.

use super::options::Options;
use super::target::{System, Target};
use super::toolchain::linker;
use super::{isolate, runtime};
use crate::declarations::Header;
use crate::files::{copy, write};
use crate::{Result, execute, root, target_folder, version};
use std::fs;
use std::path::Path;

/// `built` is the folder that holds Cargo's libraries.
pub fn fill(prefix: &Path, built: &Path, options: &Options) -> Result {
    let scratch = target_folder().join(format!("tmp/install-{}", std::process::id()));
    fs::create_dir_all(&scratch)?;
    let outcome = add_libraries(prefix, built, options, &scratch);
    fs::remove_dir_all(scratch)?;
    outcome?;
    copy(&root().join("include"), &prefix.join("include"))?;
    add_cmake_package(&prefix.join("lib/cmake/dolmen"), &options.target)?;
    add_pkg_config(&prefix.join("lib/pkgconfig"), options)
}

fn add_libraries(prefix: &Path, built: &Path, options: &Options, scratch: &Path) -> Result {
    let target = &options.target;
    let functions: Vec<String> = Header::read().functions.into_iter().map(|function| function.name).collect();
    let (name, path) = target.static_library();
    if !built.join(name).exists() {
        return Err(format!("{} has no {name}", built.display()).into());
    }
    write(&prefix.join(path), isolate::static_library(&built.join(name), &functions, target, scratch)?)?;

    let Some((name, path)) = target.shared_library().filter(|_| options.has_shared) else { return Ok(()) };
    let shared = if options.sysroot.is_some() { scratch } else { built }.join(name);
    if let Some(sysroot) = &options.sysroot {
        runtime::link_against(sysroot, &prefix.join(target.static_library().1), target, &shared)?;
    }
    runtime::warn_of_needs(&shared, target)?;
    copy(&shared, &prefix.join(path))?;
    match target.system {
        System::Linux => add_link(&prefix.join(path), name),
        System::Msvc => add_import_library(prefix, &functions, target, scratch),
        System::MinGw => {
            copy(&built.join("libdolmen.dll.a"), &prefix.join("lib/libdolmen.dll.a"))?;
            add_import_library(prefix, &functions, target, scratch)
        }
        _ => Ok(()),
    }
}

/// A second name for a file, in the same folder.
fn add_link(file: &Path, name: &str) -> Result {
    let link = file.with_file_name(name);
    #[cfg(unix)]
    if fs::read_link(&link).is_err() {
        std::os::unix::fs::symlink(file.file_name().unwrap_or_default(), &link)?;
    }
    copy(file, &link)
}

/// In MSVC's format, whichever compiler made the DLL.
fn add_import_library(prefix: &Path, functions: &[String], target: &Target, scratch: &Path) -> Result {
    let (exports, library) = (scratch.join("dolmen.def"), scratch.join("dolmen.lib"));
    fs::write(&exports, format!("LIBRARY dolmen.dll\nEXPORTS\n{}\n", functions.join("\n")))?;
    execute(linker("link")?.args([
        format!("/def:{}", exports.display()),
        format!("/machine:{}", target.windows_machine()),
        format!("/out:{}", library.display()),
    ]))?;
    copy(&library, &prefix.join("lib/dolmen.lib"))
}

fn add_cmake_package(folder: &Path, target: &Target) -> Result {
    let pointer_size = target.pointer_size()?.to_string();
    for name in ["dolmen-config.cmake", "dolmen-config-version.cmake", "dolmen-targets.cmake"] {
        let text = fs::read_to_string(root().join("cmake").join(name))?;
        write(&folder.join(name), text.replace("@VERSION@", &version()?).replace("@POINTER_SIZE@", &pointer_size))?;
    }
    Ok(())
}

/// `-ldolmen` finds the shared library wherever there is one, so the static library has a package of its own.
fn add_pkg_config(folder: &Path, options: &Options) -> Result {
    let system = options.target.system_libraries().join(" ");
    let static_flags = format!("${{prefix}}/{} {system}", options.target.static_library().1);
    let usual_flags = if options.has_shared { "-L${libdir} -ldolmen" } else { &static_flags };
    for (name, flags) in [("dolmen", usual_flags), ("dolmen-static", &static_flags)] {
        let lines = [
            "prefix=${pcfiledir}/../..\nincludedir=${prefix}/include\nlibdir=${prefix}/lib\n".into(),
            format!("Name: {name}\nDescription: A 3D rigid-body physics engine\nVersion: {}", version()?),
            format!("Cflags: -I${{includedir}}\nLibs: {flags}\nLibs.private: {system}\n"),
        ];
        write(&folder.join(format!("{name}.pc")), lines.join("\n"))?;
    }
    Ok(())
}
