redoubt_module(loadtest_bots
  SOURCES camera.cpp client_group.cpp server_api.cpp simulated_client.cpp watch_only.cpp
  PUBLIC Redoubt::client Redoubt::loadtest_scenario
  PRIVATE nlohmann_json::nlohmann_json)
