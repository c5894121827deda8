# Defines dolmen::dolmen and dolmen::static for the files that `cargo xtask install` lays out under `prefix`.
# In a package, that is three folders above dolmen_DIR.
# Without a shared library, dolmen::dolmen is the static one. Further arguments go to add_library.
function(_dolmen_import prefix has_shared)
    add_library(dolmen::static STATIC IMPORTED ${ARGN})
    # MSVC is false for a Clang that has MSVC's binary interface and GCC's options.
    if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC" OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
        set(library "${prefix}/lib/dolmen_static.lib")
    else()
        set(library "${prefix}/lib/libdolmen.a")
    endif()
    if(WIN32)
        set(system ws2_32 userenv ntdll bcrypt dbghelp)
    elseif(ANDROID)
        set(system m dl log)
    elseif(UNIX AND NOT APPLE AND NOT EMSCRIPTEN)
        set(system m pthread dl)
    else()
        set(system "")
    endif()
    set_target_properties(dolmen::static PROPERTIES
        IMPORTED_LOCATION "${library}"
        INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
        INTERFACE_LINK_LIBRARIES "${system}")

    if(NOT has_shared)
        add_library(dolmen::dolmen INTERFACE IMPORTED ${ARGN})
        set_target_properties(dolmen::dolmen PROPERTIES INTERFACE_LINK_LIBRARIES dolmen::static)
        return()
    endif()

    add_library(dolmen::dolmen SHARED IMPORTED ${ARGN})
    set_target_properties(dolmen::dolmen PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
    if(WIN32)
        set(files IMPORTED_LOCATION "${prefix}/bin/dolmen.dll" IMPORTED_IMPLIB "${prefix}/lib/dolmen.lib")
    elseif(APPLE)
        set(files IMPORTED_LOCATION "${prefix}/lib/libdolmen.dylib" IMPORTED_SONAME @rpath/libdolmen.dylib)
    elseif(ANDROID)
        set(files IMPORTED_LOCATION "${prefix}/lib/libdolmen.so" IMPORTED_SONAME libdolmen.so)
    else()
        set(files IMPORTED_LOCATION "${prefix}/lib/libdolmen.so.1" IMPORTED_SONAME libdolmen.so.1)
    endif()
    set_target_properties(dolmen::dolmen PROPERTIES ${files})
endfunction()
