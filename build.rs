//! Gives the shared library the name by which programs find it at run time.

/// Rises only if the binary interface breaks, which it is meant never to do.
const ABI_VERSION: u32 = 1;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" | "freebsd" => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdolmen.so.{ABI_VERSION}"),
        // An Android package may hold only files that end in `.so`.
        "android" => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdolmen.so"),
        "macos" | "ios" => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libdolmen.dylib"),
        _ => {}
    }
}
