//! `cargo xtask demo [example...]`: needs only Rust and a C compiler.

use crate::{Result, execute, root};
use std::env;
use std::process::Command;

const EXAMPLES: [&str; 3] = ["stack", "chain", "pile"];

/// What Rust's standard library needs from the system.
const SYSTEM_LIBRARIES: &[&str] = if cfg!(windows) {
    &["-lws2_32", "-luserenv", "-lntdll", "-lbcrypt", "-ldbghelp"]
} else {
    &["-lm", "-lpthread", "-ldl"]
};

pub fn run(arguments: &[String]) -> Result {
    let cargo = env::var_os("CARGO").unwrap_or("cargo".into());
    let target = root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    execute(Command::new(cargo).args(["build", "--release", "--package", "dolmen", "--target-dir"]).arg(&target))?;

    let examples = if arguments.is_empty() { &EXAMPLES.map(String::from) } else { arguments };
    for example in examples {
        let program = target.join(format!("release/demo_{example}{}", env::consts::EXE_SUFFIX));
        execute(
            Command::new(env::var_os("CC").unwrap_or("cc".into()))
                .args(["-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-Iinclude"])
                .arg(format!("examples_c/{example}.c"))
                .arg(target.join("release/libdolmen.a"))
                .args(SYSTEM_LIBRARIES)
                .arg("-o")
                .arg(&program),
        )?;
        println!("\n== examples_c/{example}.c");
        execute(&mut Command::new(program))?;
    }
    Ok(())
}
