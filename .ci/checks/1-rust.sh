# shellcheck shell=bash
# The library, its tests and demo, and the testbed.
CHECKS+=(format lints tests demo testbed)

check_format() { cargo fmt --all --check; }

check_lints() {
    cargo clippy --all-targets -- -D warnings
    cargo clippy --package dolmen-papers --all-targets -- -D warnings
}

check_tests() {
    need cc:build-essential c++:build-essential nm:binutils
    cargo test
}

check_demo() {
    need cc:build-essential
    cargo xtask demo
}

# Opens the window on a virtual display, and works it with mouse and key events.
check_testbed() {
    need Xvfb:xvfb xdotool:xdotool
    need_libraries libGL.so.1:libgl1 libEGL.so.1:libegl1 libEGL_mesa.so.0:libgl1-mesa-dri libXcursor.so.1:libxcursor1 \
        libXi.so.6:libxi6 libXrandr.so.2:libxrandr2 libX11-xcb.so.1:libx11-xcb1
    cargo clippy --package dolmen-testbed --profile testbed --all-targets -- -D warnings
    cargo test --package dolmen-testbed --profile testbed
}
