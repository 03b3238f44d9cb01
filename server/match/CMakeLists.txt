redoubt_module(broadcast
  SOURCES broadcaster.cpp broadcast_plan.cpp broadcast_regions.cpp broadcast_status.cpp
          broadcast_welcome.cpp
  PUBLIC Redoubt::game Redoubt::protocol
  PRIVATE Redoubt::replication)

redoubt_module(match
  SOURCES actions.cpp admission.cpp audience.cpp ballot.cpp bars.cpp catalog.cpp chronicle.cpp
          command_reapplier.cpp council.cpp crash_marks.cpp diagnostics.cpp host.cpp journal.cpp
          journal_workers.cpp ledger.cpp lobby.cpp match.cpp messages.cpp names.cpp pacer.cpp
          recovery.cpp room.cpp seat_changes.cpp seating.cpp survey_desk.cpp ticker.cpp
  PUBLIC Redoubt::broadcast Redoubt::store Threads::Threads
  PRIVATE Boost::headers spdlog::spdlog utf8proc::utf8proc)
