redoubt_module(client
  SOURCES connection.cpp delay_line.cpp http.cpp messages.cpp mode.cpp slow_link.cpp transport.cpp
          url.cpp world.cpp
  PUBLIC Redoubt::core Redoubt::protocol Redoubt::replication Boost::headers Threads::Threads
  PRIVATE OpenSSL::SSL)
