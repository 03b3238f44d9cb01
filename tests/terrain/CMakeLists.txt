redoubt_tests(terrain
  SOURCES generate_test.cpp grid_file_test.cpp heightmap_test.cpp map_file_test.cpp obj_file_test.cpp
  LINK Redoubt::terrain PNG::PNG)
