# shellcheck shell=bash disable=SC2154
# The library as its users get it. Each client is built outside the checkout, and must print the hash that
# tests/clients/scene.c prints on the archive's shared library.
CHECKS+=(archive old_systems small_stacks examples from_source windows_clients abi)

STRICT=(-Wall -Wextra -Werror -pedantic)
QUIET=(--log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF)

# Sets $work to a new folder that holds the clients, $prefix to the archive unpacked there, and $expected to the hash.
# shellcheck disable=SC2120
# Its arguments go to `cargo xtask dist`. DIST_OPTIONS can save the release build: `--profile dev`, say.
unpack_archive() {
    need cc:build-essential c++:build-essential cmake:cmake make:make
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cp -r tests/clients "$work/"
    # shellcheck disable=SC2086
    cargo xtask dist ${DIST_OPTIONS:-} "$@"
    unpack "$(rustc --print host-tuple)"
    cc -std=c99 "${STRICT[@]}" -I"$prefix/include" "$work/clients/scene.c" -L"$prefix/lib" -ldolmen -lm -o "$work/scene"
    expected=$(LD_LIBRARY_PATH=$prefix/lib "$work/scene")
    [[ $expected =~ ^hash\ [0-9a-f]{16}$ ]]
}

# unpack TARGET, under another name than the one it was made with.
unpack() {
    prefix=$work/$1
    mkdir "$prefix"
    tar -xzf "$target/dist/dolmen-$(version)-$1.tar.gz" --strip-components=1 -C "$prefix"
}

version() { sed -n '0,/^version = /s/^version = "\(.*\)"/\1/p' Cargo.toml; }

# same_hash NAME COMMAND...
same_hash() {
    local printed
    printed=$("${@:2}" | tr -d '\r' | tail -n 1)
    printf '%-44s %s\n' "$1" "$printed"
    [[ $printed == "$expected" ]] || { echo "expected $expected" >&2 && return 1; }
}

# cmake_clients NAME CMAKE_OPTION... Its programs run through $runner, if that is set.
cmake_clients() {
    local build=$work/$1 name
    cmake -S "$work/clients" -B "$build" "${@:2}" "${QUIET[@]}"
    cmake --build "$build" --parallel 2
    for name in scene_shared scene_static scene_cpp; do
        same_hash "$1: $name" ${runner:+"$runner"} "$build/$name${runner:+.exe}"
    done
    for name in allocator unwinding_shared unwinding_static; do
        ${runner:+"$runner"} "$build/$name${runner:+.exe}"
    done
}

# configure CMAKE_OPTION... prints what CMake says of tests/clients/toolchains, on one line.
configure() (
    set -o pipefail
    cmake -S tests/clients/toolchains -B "$(mktemp -d -p "$work")" "$@" 2>&1 | tr -s '\n ' ' '
)

# configure_says TEXT CMAKE_OPTION...
configure_says() {
    local said
    said=$(configure "${@:2}") || true
    [[ $said == *"$1"* ]] || { echo "expected \"$1\" from CMake, which said: $said" >&2 && return 1; }
}

# beside_rust C_COMPILER TARGET SYSTEM_LIBRARY... The order of the two libraries must not matter.
beside_rust() {
    local ours=$prefix/lib/libdolmen.a theirs=$work/libneighbour.a program=$work/beside_rust.exe
    rustc --edition 2024 -D warnings -O --crate-type staticlib --target "$2" tests/clients/neighbour.rs -o "$theirs"
    local build=("$1" "${STRICT[@]}" -I"$prefix/include" tests/clients/beside_rust.c -o "$program")
    "${build[@]}" "$ours" "$theirs" "${@:3}"
    ${runner:+"$runner"} "$program"
    "${build[@]}" "$theirs" "$ours" "${@:3}"
    ${runner:+"$runner"} "$program"
    echo "the static library links and runs beside another Rust library"
}

check_archive() {
    need pkg-config:pkgconf clang++:clang nm:binutils
    unpack_archive
    cmake_clients find_package -DCMAKE_PREFIX_PATH="$prefix"
    configure_says "for pointers of 8 bytes" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_FLAGS=-m32

    local name flags
    for name in dolmen dolmen-static; do
        read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs $name)
        cc "${STRICT[@]}" "$work/clients/scene.c" "${flags[@]}" -lm -o "$work/$name"
    done
    same_hash "pkg-config: dolmen" env LD_LIBRARY_PATH="$prefix/lib" "$work/dolmen"
    same_hash "pkg-config: dolmen-static" "$work/dolmen-static"

    # `cargo test` runs the wrapper's own test with the usual compiler.
    for name in tests/clients/scene tests/interface/programs/wrapper; do
        clang++ -std=c++17 -fno-exceptions -fno-rtti "${STRICT[@]}" -Wconversion -Wshadow "$name.cpp" "${flags[@]}" \
            -o "$work/clang_${name##*/}"
    done
    same_hash "clang++" "$work/clang_scene"
    "$work/clang_wrapper"

    beside_rust cc "$(rustc --print host-tuple)" -lm -lpthread -ldl
    nm --extern-only --defined-only --format=just-symbols "$prefix/lib/libdolmen.a" >"$work/symbols"
    if grep -v '^dolmen_' "$work/symbols"; then return 1; fi
    grep -q '^libm ' "$prefix/share/doc/dolmen/THIRD-PARTY-NOTICES.txt"
    grep -q '^parry3d ' "$prefix/share/doc/dolmen/THIRD-PARTY-NOTICES.txt"
}

# The oldest glibc and CMake that the manual names.
check_old_systems() {
    local old=$target/tools/glibc
    local sysroot=$old/x86_64-conda-linux-gnu/sysroot
    [[ -d $sysroot ]] || { is_ci && micromamba create -qy -p "$old" -c conda-forge sysroot_linux-64=2.17 libgcc; } ||
        cannot_run "glibc 2.17, from conda-forge's sysroot_linux-64"
    unpack_archive --sysroot "$sysroot"
    local build=(cc "${STRICT[@]}" --sysroot="$sysroot" -B"$sysroot/usr/lib64" -L"$sysroot/usr/lib64" -I"$prefix/include")
    build+=(-L"$old/lib" "-Wl,-rpath-link,$old/lib:$sysroot/lib64" -o "$work/old")
    local run=("$sysroot/lib64/ld-linux-x86-64.so.2" --library-path "$sysroot/lib64:$old/lib:$prefix/lib" "$work/old")
    local library
    for library in libdolmen.so.1 libdolmen.a; do
        "${build[@]}" tests/clients/scene.c "$prefix/lib/$library" -lm -lpthread -ldl
        same_hash "glibc 2.17: $library" "${run[@]}"
        "${build[@]}" tests/clients/unwinding.c "$prefix/lib/$library" -lm -lpthread -ldl
        "${run[@]}"
    done

    from_conda cmake=3.20
    cmake_clients "CMake 3.20" -DCMAKE_PREFIX_PATH="$prefix"
    cmake --install "$work/CMake 3.20" --prefix "$work/installed"
    ls "$work"/installed/lib*/libdolmen.so.1
    grep -o 'install([^)]*)' docs/embedding.md | grep -qFf - tests/clients/CMakeLists.txt
}

# Each program's own frames count too.
check_small_stacks() {
    unpack_archive
    local source
    for source in tests/clients/large_calls.c $(cat abi/1.0.0/programs.txt); do
        cc -O1 "${STRICT[@]}" -I"$prefix/include" -Iexamples_c -Itests/interface/programs -Wl,--wrap=main "$source" \
            tests/clients/small_stack.c -L"$prefix/lib" -ldolmen -lm -pthread -o "$work/${source##*/}"
        LD_LIBRARY_PATH=$prefix/lib "$work/${source##*/}" >/dev/null
    done
}

# The copy that is in the archive, against both libraries. The game loop runs on a virtual display.
check_examples() {
    need sdl2-config:libsdl2-dev xvfb-run:xvfb xauth:xauth
    unpack_archive
    cmake -S "$prefix/share/doc/dolmen/examples_c" -B "$work/examples" "${QUIET[@]}"
    cmake --build "$work/examples" --parallel 2
    ctest --test-dir "$work/examples" --output-on-failure --no-tests=error
    SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software xvfb-run -a "$work/examples/game_loop" "$target/game_loop.bmp"
}

# rust_client BUILD_FOLDER. A Rust program gets few crates, and nothing that changes its own code.
rust_client() (
    local tree=(cargo tree --locked --edges normal --prefix none --format '{p} {f}')
    (($("${tree[@]}" --package dolmen | cut -d' ' -f1,2 | sort -u | wc -l) <= 30))
    # A plain `cargo build` makes the whole C library.
    "${tree[@]}" >"$work/crates"
    grep -q '^dolmen .* decomposition' "$work/crates"
    "${tree[@]}" --package dolmen --features decomposition >"$work/crates"
    if grep '^glam .*scalar-math' "$work/crates"; then return 1; fi

    cd "$work/clients/rust" || return
    mv Cargo.toml.in Cargo.toml
    cp ../../crate/Cargo.lock .
    cargo build --release --target-dir "$1"
    readelf --dynamic "$1/release/libgame.so" >"$work/dynamic"
    if grep libdolmen "$work/dynamic"; then return 1; fi
    echo "a Rust library that depends on dolmen keeps its own name"
)

# These builds are not optimized, which is quicker and must give the same bits. They keep their dependencies in
# $target/clients, and compile dolmen itself afresh.
check_from_source() {
    need git:git
    unpack_archive
    cargo package --package dolmen --no-verify --allow-dirty --locked
    tar -xzmf "$target/package/dolmen-$(version).crate" -C "$work"

    # A repository of the files as they are now, committed or not.
    mkdir "$work/repository"
    git ls-files -z --cached --others --exclude-standard |
        tar --null --ignore-failed-read -cf - -T - | tar -xf - -C "$work/repository"
    git -C "$work/repository" init -q --initial-branch main
    git -C "$work/repository" add --all
    git -C "$work/repository" -c user.name=ci -c user.email= commit -qm "The files under test"

    unset DOLMEN_C_LIBRARY
    export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off
    local built=$target/clients
    cmake_clients FetchContent -DFROM_GIT="file://$work/repository" -DDOLMEN_CARGO_TARGET_DIR="$built"
    cmake_clients add_subdirectory -DFROM_FOLDER="$work/FetchContent/_deps/dolmen-src" \
        -DDOLMEN_CARGO_TARGET_DIR="$built"

    local source=(-DFROM_FOLDER="$PWD") apple=(-DFROM_FOLDER="$PWD" -DAS_APPLE=ON)
    configure_says "built for i686-unknown-linux-gnu" "${source[@]}" -DCMAKE_C_FLAGS=-m32
    configure_says "has 64-bit pointers" "${source[@]}" -DDOLMEN_RUST_TARGET=armv7-linux-androideabi
    configure_says "built for aarch64-" "${apple[@]}" -DCMAKE_OSX_ARCHITECTURES=arm64
    configure_says "with lipo" "${apple[@]}" "-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64"
    configure_says "but CMAKE_OSX_ARCHITECTURES is arm64" "${apple[@]}" -DCMAKE_OSX_ARCHITECTURES=arm64 \
        -DDOLMEN_RUST_TARGET=x86_64-apple-darwin

    mv "$work/dolmen-$(version)" "$work/crate"
    rust_client "$built"
    cd "$work/crate" || return
    rm "$built/release/libdolmen.a"
    cargo build --release --features decomposition --target-dir "$built"
    local name
    for name in scene allocator; do
        cc "${STRICT[@]}" -Iinclude "$work/clients/$name.c" "$built/release/libdolmen.a" -lm -lpthread -ldl -o "$name"
    done
    same_hash "the packaged crate" ./scene
    ./allocator
}

check_windows_clients() {
    need x86_64-w64-mingw32-g++:g++-mingw-w64-x86-64 clang:clang
    need_wine
    unpack_archive
    cross_cargo "$WINDOWS" build --package dolmen --features decomposition
    cargo xtask dist --target "$WINDOWS" --from "$target/cross/$WINDOWS/cross"
    unpack "$WINDOWS"
    local runner=wine
    export WINEPATH=$prefix/bin
    cmake_clients Windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++

    stand_in_for_msvc_runtime
    run_msvc_client "$prefix/lib/dolmen.lib"
    echo "a program for MSVC links with the import library and runs"

    need_rust_target "$WINDOWS"
    beside_rust x86_64-w64-mingw32-gcc "$WINDOWS" -lws2_32 -luserenv -lntdll -lbcrypt -ldbghelp
}

# Each release's programs, compiled against its frozen header, run on the new library.
check_abi() {
    cargo xtask abi check
    unpack_archive
    local release source
    for release in abi/*/; do
        while read -r source; do
            cc -std=c99 "${STRICT[@]}" -I"$release" "$source" -L"$prefix/lib" -ldolmen -lm -o "$work/old"
            LD_LIBRARY_PATH=$prefix/lib "$work/old" >/dev/null
        done <"$release/programs.txt"
        echo "$(wc -l <"$release/programs.txt") programs for $release run on this library"
    done
}
