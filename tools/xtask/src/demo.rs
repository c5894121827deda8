//! `cargo xtask demo [example...]`: needs only Rust and a C compiler.

use crate::dist::Target;
use crate::{Result, cargo, execute, target_folder};
use std::env;
use std::process::Command;

const EXAMPLES: [&str; 3] = ["stack", "chain", "pile"];

pub fn run(arguments: &[String]) -> Result {
    let (host, target) = (Target::host()?, target_folder());
    let build = ["build", "--release", "--package", "dolmen", "--features", "decomposition", "--target-dir"];
    execute(cargo().args(build).arg(&target))?;

    let examples = if arguments.is_empty() { &EXAMPLES.map(String::from) } else { arguments };
    for example in examples {
        let program = target.join(format!("release/demo_{example}{}", env::consts::EXE_SUFFIX));
        execute(
            Command::new(env::var_os("CC").unwrap_or("cc".into()))
                .args(["-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-Iinclude"])
                .arg(format!("examples_c/{example}.c"))
                .arg(target.join("release").join(host.static_library().0))
                .args(host.system_libraries())
                .arg("-o")
                .arg(&program),
        )?;
        println!("\n== examples_c/{example}.c");
        execute(&mut Command::new(program))?;
    }
    Ok(())
}
