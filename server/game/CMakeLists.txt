redoubt_module(game
  SOURCES game.cpp registry.cpp
  PUBLIC Redoubt::engine Redoubt::stream)
