redoubt_module(daily COLD
  SOURCES boards.cpp candidate.cpp challenge_service.cpp routes.cpp search.cpp
  PUBLIC Redoubt::admin Redoubt::map_images Redoubt::replay)
