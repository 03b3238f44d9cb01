redoubt_module(client
  SOURCES connection.cpp http.cpp messages.cpp transport.cpp url.cpp world.cpp
  PUBLIC Redoubt::core Redoubt::protocol Redoubt::replication Boost::headers Threads::Threads
  PRIVATE OpenSSL::SSL)
