//! Gives the shared library the name by which programs find it at run time, and the C library its allocator.

/// Rises only if the binary interface breaks, which it is meant never to do.
const ABI_VERSION: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A Rust program that depends on this crate must keep its own global allocator. Cargo builds every kind of library
    // in one go, so only the environment can tell the two uses apart. `.cargo/config.toml` sets it here.
    println!("cargo::rerun-if-env-changed=DOLMEN_C_LIBRARY");
    println!("cargo::rustc-check-cfg=cfg(c_library, sanitized)");
    if std::env::var("DOLMEN_C_LIBRARY").is_ok_and(|value| value == "1") {
        println!("cargo::rustc-cfg=c_library");
        if std::env::var_os("CARGO_FEATURE_DECOMPOSITION").is_none() {
            println!("cargo::warning=this C library cannot decompose meshes; add `--features decomposition`");
        }
    }
    let flags = match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" | "freebsd" => format!("-soname,libdolmen.so.{ABI_VERSION}"),
        // An Android package may hold only files that end in `.so`. Newer devices have pages of 16 kB, on which both
        // the segments and the end of the part that is made read-only must lie.
        "android" => "-soname,libdolmen.so,-z,max-page-size=16384,-z,common-page-size=16384".into(),
        "macos" | "ios" => "-install_name,@rpath/libdolmen.dylib".into(),
        _ => return,
    };
    // Cargo would pass `rustc-cdylib-link-arg` on to the shared libraries of crates that depend on this one.
    println!("cargo::rustc-link-arg=-Wl,{flags}");
}
