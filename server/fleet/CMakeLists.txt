redoubt_module(fleet
  SOURCES agent.cpp order.cpp room_ledger.cpp sidecar.cpp venue.cpp
  PUBLIC Redoubt::client Redoubt::match
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog)
