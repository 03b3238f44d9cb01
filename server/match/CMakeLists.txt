redoubt_module(broadcast
  SOURCES broadcaster.cpp broadcast_plan.cpp broadcast_regions.cpp broadcast_status.cpp
          broadcast_welcome.cpp
  PUBLIC Redoubt::game Redoubt::protocol
  PRIVATE Redoubt::replication)

redoubt_module(match
  SOURCES actions.cpp ballot.cpp catalog.cpp council.cpp diagnostics.cpp host.cpp lobby.cpp match.cpp
          messages.cpp pacer.cpp room.cpp survey_desk.cpp ticker.cpp
  PUBLIC Redoubt::broadcast Redoubt::store Threads::Threads
  PRIVATE spdlog::spdlog)
