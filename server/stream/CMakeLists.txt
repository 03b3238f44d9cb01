redoubt_module(stream
  SOURCES broadcaster.cpp region_feed.cpp scene.cpp stream_selector.cpp welcome.cpp
  PUBLIC Redoubt::engine Redoubt::protocol Redoubt::replication Redoubt::terrain)
