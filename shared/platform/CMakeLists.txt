redoubt_module(platform
  SOURCES cgroup.cpp child_process.cpp cpu.cpp disk.cpp interfaces.cpp machine.cpp process.cpp
          usage.cpp
  PUBLIC Redoubt::core
  PRIVATE Threads::Threads)
