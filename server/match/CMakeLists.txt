redoubt_module(broadcast
  SOURCES broadcaster.cpp broadcast_plan.cpp broadcast_regions.cpp broadcast_status.cpp
          broadcast_welcome.cpp
  PUBLIC Redoubt::game Redoubt::protocol
  PRIVATE Redoubt::replication)
