#   cmake -S examples_c -B target/examples_c
#   cmake --build target/examples_c
#   ctest --test-dir target/examples_c --verbose
#
# It uses an installed dolmen if CMAKE_PREFIX_PATH leads to one, and otherwise builds the one in this checkout.
cmake_minimum_required(VERSION 3.20)
project(dolmen_examples C CXX)

find_package(dolmen 1.0 QUIET HINTS "${CMAKE_CURRENT_SOURCE_DIR}/../../../..")
if(NOT dolmen_FOUND)
    get_filename_component(checkout .. ABSOLUTE)
    set(DOLMEN_CARGO_TARGET_DIR "${checkout}/target" CACHE PATH "Where Cargo builds")
    add_subdirectory("${checkout}" dolmen)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Werror -pedantic)
    link_libraries(m)
endif()

# Each source file here becomes two programs, one on the shared library and one on the static.
enable_testing()
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source ${sources})
    get_filename_component(example ${source} NAME_WE)
    add_executable(${example} ${source})
    target_link_libraries(${example} PRIVATE dolmen::dolmen)
    add_executable(${example}_static ${source})
    target_link_libraries(${example}_static PRIVATE dolmen::static)
    add_test(NAME ${example} COMMAND ${example})
    add_test(NAME ${example}_static COMMAND ${example}_static)
endforeach()

if(WIN32)
    add_custom_command(TARGET falling_box POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:dolmen::dolmen> $<TARGET_FILE_DIR:falling_box>)
endif()

find_package(SDL2 2.24 QUIET CONFIG)
if(SDL2_FOUND)
    add_executable(game_loop game_loop/main.c game_loop/draw.c game_loop/heap.c game_loop/jobs.c)
    target_link_libraries(game_loop PRIVATE dolmen::static $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
else()
    message(STATUS "Leaving out game_loop, which needs SDL 2.24 or a later SDL 2")
endif()
