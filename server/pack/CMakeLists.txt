redoubt_module(pack COLD
  SOURCES collect.cpp content_finder.cpp extracted_pack.cpp mode_pack.cpp
  PUBLIC Redoubt::content Redoubt::game Redoubt::platform
  PRIVATE Redoubt::store)
