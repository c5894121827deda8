# shellcheck shell=bash
# Other processors and systems. docs/platforms.md says what these show.
CHECKS+=(same_bits workflows)

ARM=aarch64-unknown-linux-gnu
WINDOWS=x86_64-pc-windows-gnu
WASM=wasm32-unknown-unknown
# The C programs that meet the platform's threads, floating-point mode and calling convention.
PORTABLE_PROGRAMS=(float_mode job_system messages round_trips snapshots threads)
C_TEST_FLAGS=(-std=c99 -Wall -Wextra -Werror -Iinclude -Iexamples_c -D_POSIX_C_SOURCE=200809L)

# cross_cargo TARGET COMMAND...
cross_cargo() (
    need_rust_target "$1"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    cargo "$2" --profile cross --target "$1" --target-dir "$target/cross" "${@:3}"
)

on_arm() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }

# Each build is checked against what the one before it wrote.
# replay NAME COMMAND...
replay() {
    printf '%s: ' "$1" >&2
    "${@:2}" <"$target/cross/theirs" >"$target/cross/ours"
    mv "$target/cross/ours" "$target/cross/theirs"
}

# unwind_on_arm FOLDER_OF_CARGOS_LIBRARIES
unwind_on_arm() {
    local name prefix=$target/cross/$ARM/prefix
    cargo xtask install --prefix "$prefix" --target $ARM --from "$1"
    for name in libdolmen.so.1 libdolmen.a; do
        aarch64-linux-gnu-gcc "${C_TEST_FLAGS[@]}" tests/clients/unwinding.c "$prefix/lib/$name" -Wl,-rpath,"$prefix/lib" \
            -lm -pthread -o "$prefix/unwinding"
        on_arm "$prefix/unwinding"
    done
}

check_same_bits() {
    need qemu-aarch64:qemu-user aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu node:nodejs
    [[ -e /usr/aarch64-linux-gnu/include/stdio.h ]] || install_packages libc6-dev-arm64-cross
    need_wine
    # Without a package, as `cargo test` builds it.
    cargo build --example same_bits
    cargo build --release --package dolmen-programs --example same_bits
    local name built=$target/cross
    for name in $ARM $WINDOWS $WASM; do cross_cargo "$name" build --package dolmen-programs --example same_bits; done

    : >"$built/theirs"
    replay "x86-64, debug" "$target/debug/examples/same_bits"
    replay "x86-64 without AVX, release" qemu-x86_64 -cpu qemu64 "$target/release/examples/same_bits"
    replay aarch64 on_arm "$built/$ARM/cross/examples/same_bits"
    replay Windows wine "$built/$WINDOWS/cross/examples/same_bits.exe"
    replay wasm32 node tests/platforms/run_wasm.mjs "$built/$WASM/cross/examples/same_bits.wasm"
    replay "x86-64, release" "$target/release/examples/same_bits"

    cp "$built/$WINDOWS/cross/deps/dolmen.dll" "$built/$WINDOWS/"
    ln -sf cross/deps/libdolmen.so "$built/$ARM/libdolmen.so.1"
    for name in "${PORTABLE_PROGRAMS[@]}"; do
        echo "$name.c on aarch64 and Windows"
        local build=("${C_TEST_FLAGS[@]}" "tests/interface/programs/$name.c" -lm -pthread)
        aarch64-linux-gnu-gcc "${build[@]}" "$built/$ARM/libdolmen.so.1" -Wl,-rpath,"$built/$ARM" -o "$built/$ARM/$name"
        on_arm "$built/$ARM/$name"
        x86_64-w64-mingw32-gcc "${build[@]}" "$built/$WINDOWS/dolmen.dll" -static -o "$built/$WINDOWS/$name.exe"
        wine "$built/$WINDOWS/$name.exe"
    done
    unwind_on_arm "$built/$ARM/cross/deps"
}

check_workflows() {
    need_conda actionlint shellcheck oxlint
    actionlint
    # The checks use variables that .ci/run sets.
    shellcheck --severity=warning --exclude=SC2154 .ci/run .ci/checks/*.sh
    oxlint --deny-warnings tests/platforms
}
