redoubt_module(game
  SOURCES commands.cpp horde.cpp rules_file.cpp
  PUBLIC Redoubt::core Redoubt::engine)
