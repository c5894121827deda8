# shellcheck shell=bash
# The Unreal plugin, as far as it goes without the engine.
CHECKS+=(unreal)

check_unreal() {
    need clang++:clang c++:build-essential mcs:mono-mcs mono:mono-runtime
    cargo build --release --package dolmen --features decomposition
    cargo xtask unreal "${target:?}/release/libdolmen.so" "$target/unreal"
}
