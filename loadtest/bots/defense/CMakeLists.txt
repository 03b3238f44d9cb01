redoubt_module(loadtest_defense
  SOURCES build_sites.cpp builder.cpp game.cpp
  PUBLIC Redoubt::loadtest_bots)
