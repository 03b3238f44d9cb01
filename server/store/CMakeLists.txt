redoubt_module(store
  SOURCES commit_log.cpp compression.cpp file_system.cpp journal.cpp journal_appender.cpp journal_file.cpp
          journal_workers.cpp old_orders.cpp origin.cpp packed_map.cpp records.cpp
          roster_state.cpp saved_match.cpp step.cpp
  ALONE match_folder.cpp  # see tests/fuzz/CMakeLists.txt
  PUBLIC Redoubt::game Redoubt::platform Redoubt::sql Threads::Threads
  PRIVATE Boost::headers ${REDOUBT_ZSTD})
