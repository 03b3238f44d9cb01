redoubt_module(texture
  SOURCES dds.cpp encoder.cpp image.cpp image_file.cpp jpeg_file.cpp plain_backend.cpp
          tables.cpp without_cuda.cpp
  ALONE simd_backend.cpp
  PUBLIC Redoubt::core
  PRIVATE Redoubt::image hwy::hwy)

if(TARGET JPEG::JPEG)
  target_link_libraries(redoubt_texture PRIVATE JPEG::JPEG)
  target_compile_definitions(redoubt_texture PRIVATE REDOUBT_HAS_JPEG)
endif()

if(REDOUBT_SANITIZE)
  # The sanitized server bakes one texture, so one instruction set is enough. UBSan's checks
  # on every lane would take a minute to compile.
  set_property(SOURCE simd_backend.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
  target_compile_definitions(redoubt_texture PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake")
