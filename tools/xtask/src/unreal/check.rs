//! `cargo xtask unreal`: all that can be checked of the plugin without the engine.

use super::{LIBRARY_MODULE, files_under, pack, reflection, write};
use crate::{Result, execute, root, version};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TESTS: &str = "bindings/unreal/tests";
/// Unreal builds without exceptions, and makes errors of shadowed names.
const FLAGS: &str = "-std=c++20 -Wall -Wextra -Wshadow-all -Wconversion -Wundef -Werror";

pub fn run(arguments: &[String]) -> Result {
    let [library, scratch] = arguments else {
        return Err("usage: cargo xtask unreal LIBDOLMEN_SO SCRATCH_FOLDER".into());
    };
    let scratch = std::path::absolute(scratch)?;
    let plugin = scratch.join("Dolmen");
    pack_for_every_platform(Path::new(library), &scratch, &plugin)?;
    check_build_rules(&scratch, &plugin)?;
    compile_modules(&scratch, &plugin)?;
    test_simulation(&scratch, &plugin)
}

/// Only the first library is real. The build rules need no more than the others' names.
fn pack_for_every_platform(library: &Path, scratch: &Path, plugin: &Path) -> Result {
    let mut libraries = vec![("x86_64-unknown-linux-gnu", library.to_path_buf())];
    for (target, name) in [
        ("aarch64-unknown-linux-gnu", "libdolmen.so.1"),
        ("x86_64-pc-windows-gnu", "dolmen.dll"),
        ("x86_64-pc-windows-gnu", "dolmen.lib"),
        ("x86_64-apple-darwin", "libdolmen.dylib"),
        ("aarch64-apple-darwin", "libdolmen.dylib"),
        ("aarch64-apple-ios", "libdolmen.a"),
        ("aarch64-linux-android", "libdolmen.a"),
        ("x86_64-linux-android", "libdolmen.a"),
    ] {
        write(&scratch.join("empty").join(name), "")?;
        libraries.push((target, scratch.join("empty").join(name)));
    }
    pack(&libraries, plugin)?;

    let version = version()?;
    if !fs::read_to_string(plugin.join("Dolmen.uplugin"))?.contains(&format!("\"VersionName\": \"{version}\"")) {
        return Err(format!("Dolmen.uplugin must have the crate's version, {version}").into());
    }
    Ok(())
}

fn files_of_kind(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    Ok(files_under(folder)?
        .into_iter()
        .filter(|file| file.extension().is_some_and(|found| found == extension))
        .collect())
}

fn check_build_rules(scratch: &Path, plugin: &Path) -> Result {
    let program = scratch.join("rules.exe");
    let mut compiler = Command::new("mcs");
    compiler.args(["-warn:4", "-warnaserror", &format!("-out:{}", program.display())]);
    execute(compiler.arg(Path::new(TESTS).join("BuildTool.cs")).args(files_of_kind(plugin, "cs")?))?;
    execute(Command::new("mono").arg(program).arg(plugin.join(LIBRARY_MODULE)))
}

fn compile_modules(scratch: &Path, plugin: &Path) -> Result {
    let engine = scratch.join("engine");
    for part in fs::read_to_string(root().join(TESTS).join("engine.h"))?.split("\n// header ").skip(1) {
        let (title, text) = part.split_once('\n').ok_or("a header has no text")?;
        write(&engine.join(title.replace(' ', "/")), format!("#pragma once\n{text}"))?;
    }
    let public = plugin.join("Source/Dolmen/Public");
    write_generated_headers(&public, &engine.join("Dolmen"), &plugin.join("Source/Dolmen/Private"))?;

    let manual = fs::read_to_string(root().join("docs/unreal.md"))?;
    let examples = manual.split("```c++\n").skip(1).filter_map(|rest| rest.split("```").next());
    write(&scratch.join("manual.cpp"), examples.collect::<String>())?;

    for module in ["Dolmen", "DolmenEditor"] {
        let folder = plugin.join("Source").join(module);
        let rules = fs::read_to_string(folder.join(format!("{module}.Build.cs")))?;
        let mut includes = vec![public.clone(), folder.join("Private"), plugin.join(LIBRARY_MODULE).join("include")];
        includes.extend(rules.split('"').skip(1).step_by(2).chain([module]).map(|name| engine.join(name)));
        let compile = |files: &[PathBuf], is_shipping: u8| {
            let mut compiler = Command::new("clang++");
            compiler.args(FLAGS.split(' ')).args(["-fsyntax-only", "-fno-exceptions", "-DDOLMEN_API="]);
            compiler.arg(format!("-DUE_BUILD_SHIPPING={is_shipping}"));
            execute(compiler.args(includes.iter().map(|folder| format!("-I{}", folder.display()))).args(files))
        };
        // The build tool compiles files alone or joined, as it sees fit.
        let sources = files_of_kind(&folder, "cpp")?;
        compile(&[join(&sources, scratch)?], 1)?;
        compile(&sources, 0)?;
        if module == "Dolmen" {
            compile(&[scratch.join("manual.cpp")], 0)?;
        }
    }
    Ok(())
}

fn write_generated_headers(public: &Path, generated: &Path, private: &Path) -> Result {
    let mut headers = Vec::new();
    for file in files_under(public)? {
        let (name, text) =
            (file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), fs::read_to_string(&file)?);
        write(&generated.join(format!("{name}.generated.h")), reflection::generate(&name, &text))?;
        headers.push((name, text));
    }
    let sources = files_under(private)?.iter().map(fs::read_to_string).collect::<std::io::Result<String>>()?;
    let faults = reflection::find_faults(&headers, &sources);
    if faults.is_empty() { Ok(()) } else { Err(format!("the header tool would refuse:\n{}", faults.join("\n")).into()) }
}

/// Makes one source file of many.
fn join(sources: &[PathBuf], scratch: &Path) -> Result<PathBuf> {
    let joined = scratch.join("joined.cpp");
    write(
        &joined,
        sources.iter().map(|file| format!("#include \"{}\"\n", file.display())).collect::<Vec<_>>().concat(),
    )?;
    Ok(joined)
}

/// None of the engine's declarations are in reach here.
fn test_simulation(scratch: &Path, plugin: &Path) -> Result {
    let (folder, module) = (plugin.join("Source/Dolmen/Private/Simulation"), plugin.join(LIBRARY_MODULE));
    let mut sources = files_of_kind(&folder, "cpp")?;
    sources.push(root().join(TESTS).join("simulation.cpp"));
    let (program, libraries) = (scratch.join("simulation"), module.join("lib/Linux/x64"));
    let mut compiler = Command::new("clang++");
    compiler.args(FLAGS.split(' ')).args(["-fno-rtti", "-D_GLIBCXX_ASSERTIONS", "-pthread"]);
    compiler.arg("-I").arg(folder).arg("-I").arg(module.join("include")).arg(join(&sources, scratch)?);
    execute(compiler.arg("-L").arg(&libraries).args(["-ldolmen", "-o"]).arg(&program))?;
    execute(Command::new(program).env("LD_LIBRARY_PATH", libraries))
}
