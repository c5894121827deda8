# shellcheck shell=bash
# Keeps the fuzz targets compiling, formatted and linted. docs/fuzzing.md says how to run them.
CHECKS+=(fuzz_targets)

check_fuzz_targets() {
    cargo fmt --manifest-path tests/fuzz/Cargo.toml --check
    # Without the default feature, libFuzzer's C++ is not built.
    cargo clippy --manifest-path tests/fuzz/Cargo.toml --target-dir "$target" --no-default-features \
        --all-targets -- -D warnings
}
