# shellcheck shell=bash
# The comparison with other engines. They take a quarter of an hour to build, so their adapters are only formatted.
CHECKS+=(bench)

check_bench() {
    local folder=benchmarks/comparison
    cargo fmt --manifest-path $folder/Cargo.toml --check
    cargo clippy --manifest-path $folder/Cargo.toml --no-default-features --target-dir "$target/bench" -- -D warnings
    need cc:build-essential
    cc -std=c99 -Wall -Wextra -Werror -fsyntax-only -Iinclude $folder/src/engines/dolmen.c
}
