# Language level, warnings, and the floating-point rules that determinism depends on.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

if(MSVC)
  add_compile_options(/W4 /fp:strict /permissive- /bigobj /utf-8 /Zc:__cplusplus /Zc:preprocessor)
else()
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  # A fused multiply-add rounds once where the source rounds twice, which would change state hashes.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  # GCC takes a source that a unity file includes for a header, in which this would be a fault.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
if(WIN32)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _WIN32_WINNT=0x0A00 NOGDI NOMINMAX WIN32_LEAN_AND_MEAN)
  link_libraries(mswsock ws2_32)
endif()
if(MINGW)
  enable_language(RC)
  # GCC cannot align the stack for AVX on Windows, yet spills registers as if it had.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj,-muse-unaligned-vector-move>")
  # It also trusts an inline function to spare the registers that its own copy spares, though the
  # linker may keep another file's copy.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-ipa-ra>")
endif()
set(CMAKE_COMPILE_WARNING_AS_ERROR ${REDOUBT_WERROR})

set(REDOUBT_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")
if(REDOUBT_SANITIZE)
  # A report needs only line tables. BuildTime.cmake says what is optimised.
  add_compile_options(-fsanitize=${REDOUBT_SANITIZE} -fno-sanitize-recover=all
                      -O0 -g1 -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${REDOUBT_SANITIZE})
endif()
if(REDOUBT_SANITIZE MATCHES "fuzzer")
  # Both vary with addresses, and would make a seeded run unrepeatable: the depth of the stack, and
  # the hits in UBSan's cache of vtables.
  add_compile_options(-fno-sanitize-coverage=stack-depth -fno-sanitize=vptr)
endif()

# For programs that are not shipped, since it links in half the time.
include(CheckLinkerFlag)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  check_linker_flag(CXX -fuse-ld=gold REDOUBT_HAS_GOLD)
endif()
if(REDOUBT_HAS_GOLD AND REDOUBT_SANITIZE)
  add_link_options(-fuse-ld=gold)
endif()

find_program(REDOUBT_CCACHE ccache)
if(REDOUBT_CCACHE AND NOT MSVC AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths taken relative to the checkout, every clone shares one cache. Depend mode spares a
  # miss the extra run of the preprocessor, and the sloppiness lets it cache precompiled headers.
  # Huge pages for the compiler's heap save up to a tenth of its time.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_DEPEND=1
      CCACHE_NOHASHDIR=1 GLIBC_TUNABLES=glibc.malloc.hugetlb=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime "${REDOUBT_CCACHE}")
endif()
