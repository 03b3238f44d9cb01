redoubt_module(broadcast
  SOURCES broadcaster.cpp broadcast_plan.cpp broadcast_regions.cpp broadcast_status.cpp
          broadcast_welcome.cpp
  PUBLIC Redoubt::game Redoubt::protocol
  PRIVATE Redoubt::replication)

redoubt_module(match
  SOURCES actions.cpp audience.cpp ballot.cpp catalog.cpp chronicle.cpp command_reapplier.cpp
          council.cpp crash_marks.cpp diagnostics.cpp host.cpp journal.cpp journal_workers.cpp
          ledger.cpp lobby.cpp match.cpp messages.cpp pacer.cpp recovery.cpp room.cpp seating.cpp
          survey_desk.cpp ticker.cpp
  PUBLIC Redoubt::broadcast Redoubt::store Threads::Threads
  PRIVATE Boost::headers spdlog::spdlog)
