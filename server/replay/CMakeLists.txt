redoubt_module(replay
  SOURCES archive.cpp folder.cpp library.cpp recorder.cpp tape.cpp
  PUBLIC Redoubt::broadcast Redoubt::store Threads::Threads
  PRIVATE Redoubt::replication spdlog::spdlog)
