# shellcheck shell=bash disable=SC2154
# The libraries for systems whose own tools are not here, linked with the LLD that comes with Rust.
CHECKS+=(msvc android apple)

lld() { "$(rustc --print target-libdir)/../bin/rust-lld" -flavor "$@"; }

# Sets $work to a new folder.
begin_other_target() {
    need clang:clang cmake:cmake make:make readelf:binutils
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
}

# install_unoptimized TARGET CRATE_TYPES RUSTC_OPTION... sets $prefix to the installed library.
install_unoptimized() {
    cross_cargo "$1" rustc --package dolmen --lib --features decomposition --crate-type "$2" \
        --config profile.cross.opt-level=0 --config 'profile.cross.package."*".opt-level=0' -- "${@:3}"
    prefix=$work/prefix
    local options=(--prefix "$prefix" --target "$1" --from "$target/cross/$1/cross")
    [[ $2 == *cdylib* ]] || options+=(--static-only)
    cargo xtask install "${options[@]}"
}

# Makes the libraries in $work/msvc. There is a static C runtime, and no `msvcrt.lib`, which would be the redistributable.
stand_in_for_msvc_runtime() {
    local name folder=$work/msvc
    mkdir "$folder"
    clang --target=x86_64-pc-windows-msvc -ffreestanding "${STRICT[@]}" -c tests/platforms/msvc_runtime.c -o "$folder/data.obj"
    lld link /machine:x64 /def:tests/platforms/msvc_runtime.def /out:"$folder/functions.lib"
    lld link /lib "$folder/data.obj" "$folder/functions.lib" /out:"$folder/libcmt.lib"
    for name in kernel32 ntdll userenv ws2_32 bcrypt dbghelp; do
        cp "$(x86_64-w64-mingw32-gcc -print-file-name="lib$name.a")" "$folder/$name.lib"
    done
}

# run_msvc_client LIBRARY...
run_msvc_client() {
    clang --target=x86_64-pc-windows-msvc -ffreestanding -Xclang -fdefault-calling-conv=vectorcall "${STRICT[@]}" \
        -I"$prefix/include" -c tests/clients/msvc.c -o "$work/msvc.obj"
    lld link /libpath:"$work/msvc" /entry:start /subsystem:console /stack:8000000,8000000 "$work/msvc.obj" "$@" \
        libcmt.lib kernel32.lib /out:"$work/msvc.exe"
    WINEPATH=$prefix/bin wine "$work/msvc.exe"
}

check_msvc() {
    begin_other_target
    need_wine
    stand_in_for_msvc_runtime
    LIB=$work/msvc install_unoptimized x86_64-pc-windows-msvc cdylib,staticlib \
        -C linker="$(rustc --print target-libdir)/../bin/rust-lld"
    run_msvc_client "$prefix/lib/dolmen.lib"
    run_msvc_client "$prefix/lib/dolmen_static.lib" {ws2_32,userenv,ntdll,bcrypt,dbghelp}.lib
    echo "both libraries run on a static C runtime"
    configure_says "Generating done" -Ddolmen_DIR="$prefix/lib/cmake/dolmen" -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER=clang -DCMAKE_C_COMPILER_TARGET=x86_64-pc-windows-msvc \
        -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres
}

check_android() {
    begin_other_target
    # Empty libraries stand in for the system's.
    local name system=$target/cross/android
    mkdir -p "$system"
    for name in c dl log m unwind; do echo '!<arch>' >"$system/lib$name.a"; done
    install_unoptimized aarch64-linux-android cdylib,staticlib -L "$system" -C linker=clang -C \
        link-args="--target=aarch64-linux-android21 -nostdlib --ld-path=$(rustc --print target-libdir)/../bin/gcc-ld/ld.lld"

    local kind address size alignment count=0
    while read -r kind _ address _ _ size alignment; do
        case $kind in
        LOAD) ((${alignment##* } == 16384)) ;;
        GNU_RELRO) (((address + size) % 16384 == 0)) ;;
        *) continue ;;
        esac
        count=$((count + 1))
    done < <(readelf --segments --wide "$prefix/lib/libdolmen.so")
    ((count >= 3))
    echo "$count segments suit pages of 16 kB"
    for name in libdolmen.so libdolmen.a; do
        readelf --sections --wide "$prefix/lib/$name" >"$work/sections"
        grep -q ' \.eh_frame ' "$work/sections"
    done

    # The NDK's toolchain file, like CMake's for iOS, keeps the search for packages inside the SDK.
    local toolchain=(-DCMAKE_FIND_ROOT_PATH="$system" -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY)
    configure_says "Could not find a package" "${toolchain[@]}" -DCMAKE_PREFIX_PATH="$prefix"
    configure_says "Generating done" "${toolchain[@]}" -Ddolmen_DIR="$prefix/lib/cmake/dolmen"
}

check_apple() {
    begin_other_target
    cross_cargo aarch64-apple-darwin check --package dolmen --features decomposition
    local ios=aarch64-apple-ios
    install_unoptimized $ios staticlib
    (
        need_rust_target $ios
        rustc --edition 2024 -D warnings -O --crate-type staticlib --target $ios tests/clients/neighbour.rs -o "$work/other.a"
    )
    local link=(lld darwin -arch arm64 -platform_version ios 15.0 15.0 -dylib -undefined dynamic_lookup -w)
    link+=(-u _dolmen_check_unwinding -u _neighbour_catches_a_panic -map "$work/map" -o "$work/both")
    "${link[@]}" "$prefix/lib/libdolmen.a" "$work/other.a"
    expect_one_personality
    "${link[@]}" "$work/other.a" "$prefix/lib/libdolmen.a"
    expect_one_personality
    echo "the static library shares one personality routine with another Rust library"
}

expect_one_personality() {
    grep -aq '__unwind_info' "$work/map"
    [[ $(grep -ao '_rust_eh_personality[.a-z]*$' "$work/map" | sort -u) == _rust_eh_personality ]]
}
