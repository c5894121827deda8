# Configures against dolmen with an unusual compiler.
cmake_minimum_required(VERSION 3.20)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(toolchains C)

if(FROM_FOLDER)
    # No Apple compiler is needed to choose a target.
    if(AS_APPLE)
        set(APPLE TRUE)
    endif()
    add_subdirectory("${FROM_FOLDER}" dolmen)
else()
    find_package(dolmen REQUIRED)
    get_target_property(library dolmen::static IMPORTED_LOCATION)
    if(NOT EXISTS "${library}")
        message(FATAL_ERROR "The package names ${library}, which it lacks")
    endif()
endif()
