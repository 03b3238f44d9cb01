redoubt_module(store
  SOURCES commit_log.cpp compression.cpp copy_matches.cpp file_system.cpp folder_storage.cpp
          journal.cpp journal_appender.cpp journal_file.cpp journal_workers.cpp match_files.cpp
          match_store.cpp old_orders.cpp origin.cpp packed_map.cpp postgres_journal.cpp
          postgres_match.cpp postgres_storage.cpp records.cpp
          roster_state.cpp saved_match.cpp step.cpp
  ALONE match_folder.cpp  # see tests/fuzz/CMakeLists.txt
  PUBLIC Redoubt::game Redoubt::platform Redoubt::sql Threads::Threads
  PRIVATE Boost::headers ${REDOUBT_ZSTD})
