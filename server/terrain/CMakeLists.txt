redoubt_module(terrain
  SOURCES deck.cpp dressing.cpp generate.cpp gltf_document.cpp gltf_file.cpp grey_image.cpp
          grid_file.cpp ground_image.cpp heightmap.cpp map_file.cpp model.cpp obj_file.cpp
          scenario.cpp triangulate.cpp works.cpp written_point.cpp
  PUBLIC Redoubt::core
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG TinyGLTF::TinyGLTF)
