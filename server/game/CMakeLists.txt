redoubt_module(game
  SOURCES commands.cpp horde.cpp
  PUBLIC Redoubt::core Redoubt::engine)
