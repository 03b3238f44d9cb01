# What keeps the build short: unity files, precompiled headers, and less optimisation where it does
# not matter.

# redoubt_sources(<target> <source>...) adds sources, which are compiled as one translation unit for
# each subfolder, so that their headers are parsed once. CMake's own unity files would hold absolute
# paths, and then no two clones could share ccache's results.
function(redoubt_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  if(NOT REDOUBT_UNITY)
    return()
  endif()
  foreach(source IN LISTS ARGN)
    if(IS_ABSOLUTE "${source}" OR NOT source MATCHES "\\.cpp$")
      continue()
    endif()
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${target}_${folder}" unit)
    if(target MATCHES "_tests$")
      set(unit ${target})  # GoogleTest is slow to parse
    endif()
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
    string(APPEND includes_${unit} "#include \"${path}\"\n")
    list(APPEND units ${unit})
    set_property(SOURCE ${source} PROPERTY HEADER_FILE_ONLY ON)
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    file(CONFIGURE OUTPUT Unity/${unit}.cpp CONTENT "${includes_${unit}}")
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/Unity/${unit}.cpp")
  endforeach()
endfunction()

# CMake's own flags for Clang hold a path that ccache cannot make relative. A cached header may
# outlive the clone that made it, so it carries its sources. It is not validated, because Clang
# would refuse it to the modules that do not guide the fuzzer.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(CMAKE_CXX_COMPILE_OPTIONS_CREATE_PCH
      -Xclang -emit-pch -Xclang -fno-pch-timestamp -Xclang -fmodules-embed-all-files
      -include cmake_pch.hxx -x c++-header)
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -fno-validate-pch -include-pch <PCH_FILE>)
endif()

# redoubt_precompile(<name> <flag> <header>...) compiles those and the common headers once.
# redoubt_reuse(<target> <name>) uses them; the target must have the same -O flag, or GCC crashes.
function(redoubt_precompile name flag)
  if(NOT REDOUBT_UNITY OR CMAKE_CROSSCOMPILING OR NOT CMAKE_BUILD_TYPE STREQUAL Release
     OR NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU OR REDOUBT_SANITIZE))
    return()
  endif()
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_compile_options(${name} PRIVATE ${flag})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir")
  target_link_libraries(${name} PRIVATE flatbuffers::flatbuffers fmt::fmt glm::glm tl::expected)
  target_precompile_headers(${name} PRIVATE
    <algorithm> <chrono> <condition_variable> <deque> <filesystem> <fstream> <functional> <map>
    <random> <ranges> <set> <span> <thread> <variant> <flatbuffers/flatbuffers.h> <fmt/format.h>
    <glm/glm.hpp> <glm/gtc/quaternion.hpp> <tl/expected.hpp> ${ARGN})
endfunction()

function(redoubt_reuse target name)
  if(TARGET ${name})
    target_precompile_headers(${target} REUSE_FROM ${name})
    # A target that defines a macro which those headers test only parses them again.
    target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
  endif()
endfunction()

foreach(level O0 O1 O2)
  redoubt_precompile(headers_${level} -${level})
endforeach()

# redoubt_optimise(<target> <is cold>). A sanitized build is run once, so compiling takes longer
# than running. It optimises only the inner loops, and what the fuzzers spend their time in.
function(redoubt_optimise target is_cold)
  string(REGEX REPLACE "^redoubt_" "" module ${target})
  set(hot core defense engine map_images nav physics rally replication stream texture)
  if(REDOUBT_SANITIZE MATCHES "fuzzer")
    list(APPEND hot match store terrain)
  endif()
  set(level O2)
  if(REDOUBT_SANITIZE AND NOT module IN_LIST hot)
    set(level O0)
  elseif(REDOUBT_SANITIZE OR is_cold)
    set(level O1)
  endif()
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-${level}>)
  endif()
  redoubt_reuse(${target} headers_${level})
endfunction()
