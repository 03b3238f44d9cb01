redoubt_module(terrain
  SOURCES backdrop.cpp deck.cpp dressing.cpp generate.cpp gltf_buffers.cpp gltf_document.cpp
          gltf_draco.cpp gltf_file.cpp gltf_json.cpp gltf_mesh.cpp gltf_meshopt.cpp grid_file.cpp
          ground_image.cpp height_image.cpp heightmap.cpp map_file.cpp model.cpp obj_file.cpp
          orientation.cpp scenario.cpp shells.cpp triangulate.cpp works.cpp
          written_point.cpp
  ALONE tiny_gltf.cpp
  PUBLIC Redoubt::core
  PRIVATE Redoubt::image draco::draco meshoptimizer::meshoptimizer
          nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF)
# The library is large, and only parses JSON of a limited size.
if(REDOUBT_SANITIZE)
  set_property(SOURCE tiny_gltf.cpp PROPERTY COMPILE_OPTIONS -O0)
elseif(NOT MSVC)
  set_property(SOURCE tiny_gltf.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endif()
