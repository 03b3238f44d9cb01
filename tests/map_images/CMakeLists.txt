redoubt_tests(map_images
  SOURCES ground_test.cpp preview_test.cpp routes_test.cpp
  LINK Redoubt::content Redoubt::defense nlohmann_json::nlohmann_json Redoubt::map_images PNG::PNG)
