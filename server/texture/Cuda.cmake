# Adds the CUDA back end to Redoubt::texture, if this machine can compile it.
#
# nvcc runs as a custom command. With CUDA as a language of the project, it would be handed the C++
# compiler's flags, and its file would be among the compile commands that clang-tidy follows.

option(REDOUBT_CUDA "Build the texture encoder's CUDA back end if nvcc is found" ON)
if(NOT REDOUBT_CUDA OR CMAKE_CROSSCOMPILING OR REDOUBT_SANITIZE
   OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()

find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT TARGET CUDA::cudart_static)
  message(STATUS "No CUDA 12 or later: textures will be encoded on the CPU only")
  return()
endif()

# Without fused multiply-adds, the device rounds as the CPU does.
set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 -O2
         --fmad=false --expt-relaxed-constexpr -Xcompiler=-fPIE "-I${PROJECT_SOURCE_DIR}")
if(REDOUBT_WERROR)
  list(APPEND nvcc --Werror=all-warnings)
endif()

# nvcc refuses a host compiler that is newer than it knows, which is no reason for the build to fail.
file(CONFIGURE OUTPUT probe.cu CONTENT "")
execute_process(COMMAND ${nvcc} -E probe.cu WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                RESULT_VARIABLE refused OUTPUT_QUIET ERROR_VARIABLE complaint)
if(refused)
  message(WARNING "nvcc does not work, so textures will be encoded on the CPU only:\n${complaint}")
  return()
endif()

# Machine code for Ampere and Ada, and PTX that the driver compiles for any other since Turing.
set(object "${CMAKE_CURRENT_BINARY_DIR}/cuda_backend.o")
add_custom_command(
  OUTPUT "${object}"
  COMMAND ${nvcc} -gencode arch=compute_75,code=[sm_80,compute_75] -MD -MF "${object}.d"
          -c "${CMAKE_CURRENT_SOURCE_DIR}/cuda_backend.cu" -o "${object}"
  DEPENDS cuda_backend.cu
  DEPFILE "${object}.d"
  COMMENT "Compiling the texture encoder's CUDA back end"
  VERBATIM)
target_sources(redoubt_texture PRIVATE "${object}")
target_compile_definitions(redoubt_texture PRIVATE REDOUBT_HAS_CUDA)
# The static runtime looks for the driver only when it is first called, so a machine needs neither.
target_link_libraries(redoubt_texture PRIVATE CUDA::cudart_static)
