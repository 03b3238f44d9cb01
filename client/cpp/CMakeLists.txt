redoubt_module(client
  SOURCES connection.cpp messages.cpp world.cpp
  PUBLIC Redoubt::core Redoubt::protocol Redoubt::replication Boost::headers Threads::Threads)
