redoubt_module(platform
  SOURCES cpu.cpp process.cpp
  PUBLIC Redoubt::core
  PRIVATE Threads::Threads)
