redoubt_module(serve COLD
  SOURCES admin_setup.cpp cluster_backend.cpp cluster_member.cpp fill_catalog.cpp fleet_service.cpp
          lan.cpp logging.cpp replay_service.cpp serve.cpp server_backend.cpp server_options.cpp
          storage_service.cpp traffic_readings.cpp
  PUBLIC Redoubt::cluster Redoubt::config Redoubt::daily Redoubt::fleet Redoubt::reload
         Redoubt::replay Redoubt::telemetry
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog Redoubt::web)
