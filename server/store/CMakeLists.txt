redoubt_module(store
  SOURCES company.cpp compression.cpp file_system.cpp journal_appender.cpp journal_file.cpp
          match_folder.cpp origin.cpp packed_map.cpp records.cpp saved_match.cpp
          simulation_version.cpp step.cpp
  PUBLIC Redoubt::game Redoubt::platform Redoubt::protocol
  PRIVATE ${REDOUBT_ZSTD})
target_sources(redoubt_store PRIVATE replay_file.cpp replay_reader.cpp replay_verify.cpp)
target_sources(redoubt_store PRIVATE reference_battles.cpp)
