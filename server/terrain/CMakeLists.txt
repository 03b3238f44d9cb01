redoubt_module(terrain
  SOURCES deck.cpp dressing.cpp generate.cpp grey_image.cpp grid_file.cpp heightmap.cpp map_file.cpp
          model.cpp obj_file.cpp scenario.cpp triangulate.cpp works.cpp written_point.cpp
  PUBLIC Redoubt::core
  PRIVATE PNG::PNG)
