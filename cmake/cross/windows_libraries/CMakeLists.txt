# Our dependencies for MinGW, from Debian's source packages, which `./dev cross windows` unpacks into
# SOURCES. Building this project installs them.
cmake_minimum_required(VERSION 3.25)
project(WindowsLibraries C CXX)

include(ExternalProject)
include(GenerateExportHeader)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-w -ffp-contract=off)

# Libraries that are all headers are the same on every system, and are copied from this one.
set(headers boost CLI flatbuffers glm jwt nlohmann recastnavigation tl toml++)
list(TRANSFORM headers PREPEND /usr/include/)
set(packages CLI11 cpp-jwt glm nlohmann_json tl-expected)
list(TRANSFORM packages PREPEND /usr/share/cmake/)
install(DIRECTORY ${headers} TYPE INCLUDE)
install(FILES /usr/include/squish.h /usr/include/tiny_gltf.h TYPE INCLUDE)
install(DIRECTORY ${packages} DESTINATION share/cmake)

# mend(<header> <old> <new>...) installs a copy of one of the standard library's inner headers, with
# faults of Debian 12's MinGW corrected. The toolchain file has it found first.
function(mend header)
  set(original /usr/lib/gcc/x86_64-w64-mingw32/12-posix/include/c++/bits/${header})
  if(NOT EXISTS ${original})
    return()
  endif()
  file(READ ${original} text)
  while(ARGN)
    list(POP_FRONT ARGN old new)
    string(REPLACE "${old}" "${new}" text "${text}")
  endwhile()
  file(GENERATE OUTPUT ${header} CONTENT "${text}")
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${header}" DESTINATION include/bits)
endfunction()

# It reads a narrow path as Latin-1, but writes it as UTF-8.
mend(fs_path.h
  "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>")
# A wake-up is lost if it comes between a waiter's last look and its sleep.
mend(atomic_wait.h
  "_M_cv.wait(_M_mtx)" "if (__atomic_load_n(__addr, __ATOMIC_SEQ_CST) == __old) _M_cv.wait(_M_mtx)"
  "_M_cv.notify_all()" "lock_guard<mutex>{_M_mtx}, _M_cv.notify_all()"
  "_M_cv.notify_one()" "lock_guard<mutex>{_M_mtx}, _M_cv.notify_one()")

# upstream(<name> <folder> <option>...) builds one with its own CMake project.
function(upstream name folder)
  ExternalProject_Add(${name}_upstream
    SOURCE_DIR "${folder}"
    USES_TERMINAL_BUILD ON
    CMAKE_ARGS --log-level=ERROR -Wno-dev --toolchain "${CMAKE_TOOLCHAIN_FILE}"
               --install-prefix "${CMAKE_INSTALL_PREFIX}" -DCMAKE_BUILD_TYPE=Release
               -DCMAKE_INSTALL_MESSAGE=NEVER -DCMAKE_CXX_FLAGS=-w -DBUILD_SHARED_LIBS=OFF
               -DBUILD_TESTING=OFF ${ARGN})
endfunction()

upstream(draco "${SOURCES}/draco" -DDRACO_JS_GLUE=OFF -DCMAKE_UNITY_BUILD=ON
         "-DCMAKE_CXX_FLAGS_RELEASE=-O1 -DNDEBUG")
upstream(fmt "${SOURCES}/fmtlib" -DFMT_DOC=OFF -DFMT_TEST=OFF)
upstream(googletest /usr/src/googletest)
upstream(highway "${SOURCES}/highway" -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF
         -DHWY_ENABLE_TESTS=OFF "-DCMAKE_CXX_FLAGS=-w -Wa,-muse-unaligned-vector-move")
upstream(meshoptimizer "${SOURCES}/meshoptimizer")
upstream(png "${SOURCES}/libpng1.6" -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF)
upstream(spdlog "${SOURCES}/spdlog" -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF)
add_dependencies(spdlog_upstream fmt_upstream)
upstream(tbb "${SOURCES}/onetbb" -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF
         -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON)
upstream(utf8proc "${SOURCES}/utf8proc")
upstream(zstd "${SOURCES}/libzstd/build/cmake" -DZSTD_BUILD_PROGRAMS=OFF -DZSTD_BUILD_SHARED=OFF
         -DZSTD_LEGACY_SUPPORT=OFF -DZSTD_MULTITHREAD_SUPPORT=OFF -DCMAKE_C_FLAGS_RELEASE=-O1)

set(unused_in_openssl aria asm bf blake2 camellia cast cmp cms comp ct des dsa dso dtls ec2m engine
    idea legacy md4 mdc2 module rc2 rc4 rmd160 seed shared sm2 sm3 sm4 srp tests ts whirlpool)
list(TRANSFORM unused_in_openssl PREPEND no-)
ExternalProject_Add(openssl_upstream
  SOURCE_DIR "${SOURCES}/openssl"
  USES_TERMINAL_BUILD ON
  CONFIGURE_COMMAND perl <SOURCE_DIR>/Configure mingw64 ${unused_in_openssl} CFLAGS=-O1
                    --cross-compile-prefix=x86_64-w64-mingw32- --libdir=lib
                    "--prefix=${CMAKE_INSTALL_PREFIX}"
  BUILD_COMMAND make --silent -j${JOBS} build_libs
  INSTALL_COMMAND make --silent install_dev)

# The rest have no CMake project that works here. package(<name> <namespace> <target>...) installs
# targets so that find_package(<name>) gives them.
function(package name namespace)
  install(TARGETS ${ARGN} EXPORT ${name} INCLUDES DESTINATION include)
  install(EXPORT ${name} NAMESPACE ${namespace}:: FILE ${name}Config.cmake
          DESTINATION share/cmake/${name})
endfunction()

add_library(flatbuffers INTERFACE)
package(FlatBuffers flatbuffers flatbuffers)
add_library(tomlplusplus INTERFACE)
package(tomlplusplus tomlplusplus tomlplusplus)

# Boost 1.81 has the source of Boost.URL among its headers. Only Boost's are put on the include path.
file(CREATE_LINK /usr/include/boost "${CMAKE_CURRENT_BINARY_DIR}/boost" SYMBOLIC)
file(CONFIGURE OUTPUT boost_url.cpp CONTENT "#include <boost/url/src.hpp>\n")
add_library(boost_url "${CMAKE_CURRENT_BINARY_DIR}/boost_url.cpp")
target_include_directories(boost_url PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(boost_url PRIVATE -O1)
install(TARGETS boost_url)

# ICU's converters for the Unicode encodings need no tables, so its data library is the empty one.
set(icu "${SOURCES}/icu/source")
file(GLOB sources "${icu}/common/*.cpp")
add_library(icuuc ${sources})
add_library(icudata "${icu}/stubdata/stubdata.cpp")
set_target_properties(icuuc icudata PROPERTIES INCLUDE_DIRECTORIES "${icu}/common")
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_STATIC_IMPLEMENTATION
  UCONFIG_NO_BREAK_ITERATION UCONFIG_NO_FILE_IO UCONFIG_NO_IDNA UCONFIG_NO_LEGACY_CONVERSION)
target_compile_options(icuuc PRIVATE -O1)
install(TARGETS icuuc icudata)
install(DIRECTORY "${icu}/common/unicode" TYPE INCLUDE)

set(bullet "${SOURCES}/bullet/src")
add_library(BulletCollision "${bullet}/btBulletCollisionAll.cpp")
add_library(BulletDynamics "${bullet}/btBulletDynamicsAll.cpp")
add_library(LinearMath "${bullet}/btLinearMathAll.cpp")
# FindBullet insists on this one, which we do not use.
add_library(BulletSoftBody "${bullet}/BulletSoftBody/btDefaultSoftBodySolver.cpp")
set(bullet_parts BulletCollision BulletDynamics BulletSoftBody LinearMath)
set_target_properties(${bullet_parts} PROPERTIES INCLUDE_DIRECTORIES "${bullet}")
install(TARGETS ${bullet_parts})
install(DIRECTORY "${bullet}/" DESTINATION include/bullet FILES_MATCHING PATTERN *.h)

set(lua "${SOURCES}/lua5.4/src")
file(GLOB sources "${lua}/*.c")
list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
add_library(lua ${sources})
install(TARGETS lua)
install(FILES "${lua}/lauxlib.h" "${lua}/lua.h" "${lua}/lua.hpp" "${lua}/luaconf.h" "${lua}/lualib.h"
        TYPE INCLUDE)

add_library(xxhash "${SOURCES}/xxhash/xxhash.c")
install(TARGETS xxhash)
install(FILES "${SOURCES}/xxhash/xxhash.h" TYPE INCLUDE)

add_custom_command(OUTPUT sqlite3.c sqlite3.h
  COMMAND sh "${SOURCES}/sqlite3/configure" --quiet --disable-tcl
  COMMAND make --silent sqlite3.c)
add_library(sqlite3 sqlite3.c)
target_compile_options(sqlite3 PRIVATE -O1)
install(TARGETS sqlite3)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/sqlite3.h" TYPE INCLUDE)

set(prometheus "${SOURCES}/prometheus-cpp")
set(civetweb "${SOURCES}/civetweb")
foreach(part core pull)
  file(GLOB_RECURSE sources "${prometheus}/${part}/src/*.cc")
  add_library(${part} ${sources})
  set_target_properties(${part} PROPERTIES OUTPUT_NAME prometheus-cpp-${part})
  generate_export_header(${part} BASE_NAME PROMETHEUS_CPP_${part}
                         EXPORT_FILE_NAME include/prometheus/detail/${part}_export.h)
  target_include_directories(${part} PUBLIC
    "$<BUILD_INTERFACE:${prometheus}/${part}/include;${CMAKE_CURRENT_BINARY_DIR}/include>")
  install(DIRECTORY "${prometheus}/${part}/include/" "${CMAKE_CURRENT_BINARY_DIR}/include/"
          TYPE INCLUDE)
endforeach()
# Wine 8 aborts, with all its programs, if a peer hangs up just as its socket enters two of select's
# sets. The set of errors tells only of a failed connect, so a wait to read can do without it.
file(READ "${civetweb}/src/civetweb.c" text)
string(REPLACE "FD_SET(pfd[i].fd, &eset);" "if (pfd[i].events & POLLOUT) FD_SET(pfd[i].fd, &eset);"
       text "${text}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/civetweb.txt" "${text}")
configure_file("${CMAKE_CURRENT_BINARY_DIR}/civetweb.txt" civetweb.c COPYONLY)
target_sources(pull PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/civetweb.c"
                            "${civetweb}/src/CivetServer.cpp")
target_include_directories(pull PRIVATE "${civetweb}/include" "${civetweb}/src")
target_compile_definitions(pull PRIVATE CIVETWEB_API= CIVETWEB_CXX_API= NO_CGI NO_FILES NO_SSL USE_IPV6)
target_link_libraries(pull PUBLIC core ws2_32)
package(prometheus-cpp prometheus-cpp core pull)
