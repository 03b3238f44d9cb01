redoubt_module(platform
  SOURCES child_process.cpp cpu.cpp disk.cpp interfaces.cpp process.cpp
  PUBLIC Redoubt::core
  PRIVATE Threads::Threads)
