redoubt_module(terrain
  SOURCES generate.cpp grey_image.cpp grid_file.cpp heightmap.cpp map_file.cpp obj_file.cpp
          scenario.cpp triangulate.cpp
  PUBLIC Redoubt::core
  PRIVATE PNG::PNG)
