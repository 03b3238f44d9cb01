redoubt_module(admin COLD
  SOURCES actions.cpp backup.cpp ban_sync.cpp bans.cpp calendar.cpp cluster_requests.cpp
          cluster_store.cpp commands.cpp copy_records.cpp daily_records.cpp database.cpp
          database_file.cpp live_trace.cpp records.cpp request_handler.cpp responses.cpp
          results_api.cpp retention.cpp schema.cpp service.cpp tables.cpp tar_writer.cpp
          ticket_store.cpp token.cpp views.cpp webhook_queue.cpp
  PUBLIC Redoubt::host Redoubt::net Redoubt::sql Redoubt::webhook nlohmann_json::nlohmann_json
  PRIVATE Boost::headers Redoubt::telemetry)
