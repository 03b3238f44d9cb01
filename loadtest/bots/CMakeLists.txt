redoubt_module(loadtest_bots
  SOURCES browser.cpp browser_timers.cpp camera.cpp client_group.cpp downloads.cpp history_file.cpp
          history_recorder.cpp server_api.cpp simulated_client.cpp watch_only.cpp
  ALONE tickets.cpp
  PUBLIC Redoubt::client Redoubt::loadtest_scenario
  PRIVATE cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json)
