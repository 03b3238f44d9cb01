# Finds TinyGLTF, and defines TinyGLTF::TinyGLTF. Debian has it as a library. Elsewhere it is one
# header, which is compiled here.

find_package(TinyGLTF CONFIG QUIET)
if(TARGET TinyGLTF::TinyGLTF)
  return()
endif()

find_path(TinyGLTF_INCLUDE_DIR tiny_gltf.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(TinyGLTF REQUIRED_VARS TinyGLTF_INCLUDE_DIR)

if(TinyGLTF_FOUND)
  file(CONFIGURE OUTPUT tiny_gltf.cpp CONTENT [[
#include <nlohmann/json.hpp>
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#include <tiny_gltf.h>
]])
  add_library(tiny_gltf STATIC "${CMAKE_CURRENT_BINARY_DIR}/tiny_gltf.cpp")
  add_library(TinyGLTF::TinyGLTF ALIAS tiny_gltf)
  target_include_directories(tiny_gltf SYSTEM PUBLIC "${TinyGLTF_INCLUDE_DIR}")
  target_compile_definitions(tiny_gltf PUBLIC TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
  target_link_libraries(tiny_gltf PRIVATE nlohmann_json::nlohmann_json)
endif()
