redoubt_module(admin COLD
  SOURCES actions.cpp backup.cpp bans.cpp calendar.cpp commands.cpp database.cpp database_file.cpp
          live_trace.cpp records.cpp schema.cpp service.cpp sqlite.cpp tables.cpp tar_writer.cpp
          ticket_store.cpp token.cpp views.cpp
  PUBLIC Redoubt::host Redoubt::net Redoubt::sql nlohmann_json::nlohmann_json
  PRIVATE Boost::headers SQLite::SQLite3 Redoubt::telemetry)
