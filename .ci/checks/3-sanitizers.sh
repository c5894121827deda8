# shellcheck shell=bash
# The C test programs under tools that find memory errors, leaks and races. AddressSanitizer needs a build of its own
# to find what valgrind does, so it runs only when named: bash .ci/run address_sanitizer
CHECKS+=(valgrind thread_sanitizer)

# run_c_tests FOLDER RUNNER LINK_ARGUMENT...
run_c_tests() {
    local source count=0
    mkdir -p "$1"
    for source in tests/interface/programs/*.c; do
        # Valgrind's processor cannot flush to zero, and these programs check that they have turned that on.
        if [[ $2 == valgrind* && $source =~ /(float_mode|profiler)\.c$ ]]; then
            echo "$source: NOT RUN under valgrind"
            continue
        fi
        echo "$source"
        cc "${C_TEST_FLAGS[@]}" -g -O1 ${SANITIZER:+"-fsanitize=$SANITIZER"} -c "$source" -o "$1/program.o"
        cc "$1/program.o" "${@:3}" -lm -ldl -pthread -o "$1/program"
        $2 "$1/program" >/dev/null
        count=$((count + 1))
    done
    echo "$count programs are clean"
}

check_valgrind() {
    need cc:build-essential
    # Valgrind needs the loader's symbols. Debian 12's own, 3.19, cannot decode a form of `vmovq` that LLVM emits.
    dpkg -s libc6-dbg &>/dev/null || install_packages libc6-dbg
    from_conda valgrind=3.27
    cargo build --release --package dolmen --features decomposition
    local runner="valgrind -q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite --fair-sched=yes"
    runner+=" --show-possibly-lost=no --num-callers=40 --suppressions=tests/platforms/valgrind.supp"
    run_c_tests "$target/valgrind" "$runner" "$target/release/libdolmen.a"
}

# sanitize SANITIZER RUNTIME CARGO_ARGUMENT...
sanitize() {
    need cc:build-essential
    local SANITIZER=$1 host runtime
    host=$(rustc --print host-tuple)
    # The C compiler's own runtime may be older than the code that Rust instruments.
    runtime=$(echo "$(rustc --print target-libdir)"/librustc-*_rt."$2".a)
    [[ -f $runtime ]] || cannot_run "a Rust toolchain with the sanitizers' runtimes, such as rustup's"
    RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zsanitizer=$1 --cfg sanitized" cargo rustc --package dolmen --lib \
        --features decomposition --config 'profile.cross.package."*".opt-level=0' \
        --crate-type staticlib --profile cross --target "$host" --target-dir "$target/$2" "${@:3}"
    run_c_tests "$target/$2" env "$target/$2/$host/cross/libdolmen.a" -Wl,--whole-archive "$runtime" \
        -Wl,--no-whole-archive -lstdc++
}

check_address_sanitizer() { sanitize address asan; }

# It would take the locks of an uninstrumented standard library for races.
check_thread_sanitizer() {
    if [[ ! -d $(rustc --print sysroot)/lib/rustlib/src/rust/library ]]; then
        local version prefix=$target/tools/rust-src
        version=$(rustc --version | cut -d ' ' -f 2)
        [[ -d $prefix ]] || { is_ci && micromamba create -qy -p "$prefix" -c conda-forge "rust-src=$version"; } ||
            cannot_run "rustup component add rust-src"
        # Cargo has no other way to be told where the source is.
        export __CARGO_TESTS_ONLY_SRC_ROOT=$prefix/lib/rustlib/src/rust/library
    fi
    sanitize thread tsan -Zbuild-std
}
