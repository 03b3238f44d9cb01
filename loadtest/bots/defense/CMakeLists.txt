redoubt_module(loadtest_defense
  SOURCES build_sites.cpp builder.cpp
  PUBLIC Redoubt::client)
