redoubt_module(maps COLD
  SOURCES findings.cpp picture.cpp routes.cpp
  PUBLIC Redoubt::defense Redoubt::map_images)
