# For FetchContent and add_subdirectory. It has Cargo build the library, and defines dolmen::dolmen and dolmen::static.
cmake_minimum_required(VERSION 3.20)
project(dolmen LANGUAGES C)

set(DOLMEN_RUST_TARGET "" CACHE STRING "The Rust target to build for, if the compiler's does not follow from this machine")
set(DOLMEN_CARGO_PROFILE release CACHE STRING "The Cargo profile; even a debug build of a game wants release")
set(DOLMEN_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
option(DOLMEN_STATIC_ONLY "Leave out the shared library, which needs Cargo to know the target's linker" OFF)

find_program(DOLMEN_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
if(NOT DOLMEN_CARGO)
    message(FATAL_ERROR "Building dolmen from source needs Rust's cargo. Install it, or use an archive.")
endif()
get_filename_component(cargo_folder "${DOLMEN_CARGO}" DIRECTORY)
find_program(DOLMEN_RUSTC rustc HINTS "${cargo_folder}" REQUIRED)
include(cmake/dolmen-rust-target.cmake)
_dolmen_rust_target(rust_target "${DOLMEN_RUSTC}" "${DOLMEN_RUST_TARGET}")

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set(options --prefix "${prefix}" --profile "${DOLMEN_CARGO_PROFILE}")
# Make names its job server there without passing it on, and Cargo would warn.
set(environment --unset=MAKEFLAGS --unset=MFLAGS "CARGO_TARGET_DIR=${DOLMEN_CARGO_TARGET_DIR}")
if(rust_target)
    message(STATUS "Dolmen is built for ${rust_target}")
    list(APPEND options --target "${rust_target}")
    string(MAKE_C_IDENTIFIER "${rust_target}" name)
    string(TOUPPER "CARGO_TARGET_${name}_LINKER" variable)
    # GCC is built for one target, so it serves as Cargo's linker without flags.
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT DEFINED ENV{${variable}})
        list(APPEND environment "${variable}=${CMAKE_C_COMPILER}")
    endif()
endif()
set(has_shared TRUE)
if(DOLMEN_STATIC_ONLY OR IOS OR EMSCRIPTEN)
    list(APPEND options --static-only)
    set(has_shared FALSE)
endif()

include(cmake/dolmen-targets.cmake)
# CMake wants an imported target's headers to have their folder before the build.
file(MAKE_DIRECTORY "${prefix}/include")
_dolmen_import("${prefix}" ${has_shared} GLOBAL)

set(files "${prefix}/include/dolmen.h" "${prefix}/include/dolmen.hpp")
foreach(target dolmen::dolmen dolmen::static)
    foreach(property IMPORTED_LOCATION IMPORTED_IMPLIB)
        get_target_property(file ${target} ${property})
        if(file)
            list(APPEND files "${file}")
        endif()
    endforeach()
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.rs include/*)
# Cargo must run in this folder, where .cargo/config.toml switches the allocator hook on.
add_custom_command(
    OUTPUT "${prefix}/built"
    BYPRODUCTS ${files}
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${DOLMEN_CARGO}" xtask install ${options}
    COMMAND "${CMAKE_COMMAND}" -E touch "${prefix}/built"
    DEPENDS ${sources} Cargo.toml Cargo.lock build.rs
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building dolmen with Cargo"
    USES_TERMINAL VERBATIM)
add_custom_target(dolmen_build ALL DEPENDS "${prefix}/built")
add_dependencies(dolmen::dolmen dolmen_build)
add_dependencies(dolmen::static dolmen_build)
