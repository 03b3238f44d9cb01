redoubt_module(loadtest_bots
  SOURCES client_group.cpp server_api.cpp simulated_client.cpp
  PUBLIC Redoubt::client Redoubt::loadtest_defense Redoubt::loadtest_scenario
  PRIVATE nlohmann_json::nlohmann_json)
