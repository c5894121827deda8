# Makes the archive for each platform and the plugins, and compares each system's bits with those of x86-64 Linux.
name: dist

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, sysroot: sysroot_linux-64 }
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04
            package: gcc-aarch64-linux-gnu
            sysroot: sysroot_linux-aarch64
          - { target: x86_64-pc-windows-msvc, runner: windows-2022 }
          - { target: x86_64-pc-windows-gnu, runner: ubuntu-24.04, package: gcc-mingw-w64-x86-64 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15 }
          - { target: aarch64-apple-ios, runner: macos-15 }
          - { target: aarch64-linux-android, runner: ubuntu-24.04, ndk: aarch64-linux-android21 }
          - { target: armv7-linux-androideabi, runner: ubuntu-24.04, ndk: armv7a-linux-androideabi21 }
          - { target: x86_64-linux-android, runner: ubuntu-24.04, ndk: x86_64-linux-android21 }
          - { target: wasm32-unknown-unknown, runner: ubuntu-24.04 }
    env:
      TRIPLE: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --target "$TRIPLE" --no-self-update && rustup default stable
      - if: matrix.package
        run: sudo apt-get update && sudo apt-get install -y ${{ matrix.package }}
      - if: matrix.ndk
        name: Link with the NDK
        run: |
          linker=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${{ matrix.ndk }}-clang
          echo "CARGO_TARGET_$(tr 'a-z-' 'A-Z_' <<<"$TRIPLE")_LINKER=$linker" >>"$GITHUB_ENV"
      - if: matrix.sysroot
        name: Link against glibc 2.17
        run: |
          "$CONDA/bin/conda" create -qy -p "$RUNNER_TEMP/glibc" --override-channels -c conda-forge ${{ matrix.sysroot }}=2.17
          echo "SYSROOT=$RUNNER_TEMP/glibc/${TRIPLE/unknown/conda}/sysroot" >>"$GITHUB_ENV"
          echo "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc" >>"$GITHUB_ENV"
      - run: cargo xtask dist --target "$TRIPLE" ${SYSROOT:+--sysroot "$SYSROOT"}
      - uses: actions/upload-artifact@v4
        with:
          name: dolmen-${{ matrix.target }}
          path: target/dist/dolmen-*.tar.gz
          if-no-files-found: error

  plugins:
    needs: archive
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: dolmen-*
          path: target/dist
          merge-multiple: true
      - run: for archive in target/dist/*.tar.gz; do tar -xzf "$archive" -C target/dist; done
      - run: cargo xtask plugins
      - uses: actions/upload-artifact@v4
        with:
          name: plugins
          path: |
            target/dist/unity
            target/dist/unreal
          if-no-files-found: error

  write-bits:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: cargo run --release --package dolmen-programs --example same_bits </dev/null >bits
      - uses: actions/upload-artifact@v4
        with:
          name: bits
          path: bits

  same-bits:
    needs: write-bits
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04-arm, windows-2022, macos-15]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: bits
      - run: test -s bits && cargo run --release --package dolmen-programs --example same_bits <bits >ours
