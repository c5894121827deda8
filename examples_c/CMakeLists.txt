# From the project's top folder:
#
#   cargo build --release --package dolmen
#   cmake -S examples_c -B target/examples_c
#   cmake --build target/examples_c
#   ctest --test-dir target/examples_c --verbose
#
# Each .c file here becomes two programs, one on the shared library and one on the static.
cmake_minimum_required(VERSION 3.20)
project(dolmen_examples C)

get_filename_component(DOLMEN_ROOT .. ABSOLUTE)
set(DOLMEN_LIBRARY_DIR "${DOLMEN_ROOT}/target/release" CACHE PATH "The folder that holds the built libraries")

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Werror -pedantic)
find_package(Threads REQUIRED)

foreach(linkage SHARED STATIC)
    string(TOLOWER ${linkage} name)
    set(library "${DOLMEN_LIBRARY_DIR}/libdolmen${CMAKE_${linkage}_LIBRARY_SUFFIX}")
    if(NOT EXISTS "${library}")
        message(FATAL_ERROR "${library} is missing. Run: cargo build --release --package dolmen")
    endif()
    add_library(dolmen::${name} ${linkage} IMPORTED)
    set_target_properties(dolmen::${name} PROPERTIES IMPORTED_LOCATION "${library}")
    target_include_directories(dolmen::${name} INTERFACE "${DOLMEN_ROOT}/include")
endforeach()
target_link_libraries(dolmen::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)

# Programs look for the shared library by its soname, and Cargo makes no file of that name.
if(NOT APPLE)
    file(CREATE_LINK "${DOLMEN_LIBRARY_DIR}/libdolmen.so" "${DOLMEN_LIBRARY_DIR}/libdolmen.so.1" SYMBOLIC)
endif()

enable_testing()
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
    get_filename_component(example ${source} NAME_WE)
    foreach(linkage shared static)
        add_executable(${example}_${linkage} ${source})
        target_link_libraries(${example}_${linkage} PRIVATE dolmen::${linkage} m)
        add_test(NAME ${example}_${linkage} COMMAND ${example}_${linkage})
    endforeach()
endforeach()
