redoubt_module(loadtest
  SOURCES api.cpp bot.cpp commands.cpp compare.cpp distribution.cpp exporter.cpp html_report.cpp
          local_server.cpp merge.cpp recorder.cpp report.cpp report_json.cpp run.cpp scenario.cpp
          scenario_file.cpp scraper.cpp search.cpp server_log.cpp squad.cpp survey.cpp tactics.cpp
          tally.cpp threshold.cpp
  PUBLIC Redoubt::client Redoubt::platform
  PRIVATE nlohmann_json::nlohmann_json prometheus-cpp::pull)
redoubt_embed(redoubt_loadtest FUNCTION redoubt::loadtest::scenario_files
  FOLDER "${CMAKE_CURRENT_SOURCE_DIR}/scenarios"
  FILES horde.toml join-storm.toml smoke.toml soak.toml steady.toml)

add_executable(redoubt-loadtest main.cpp)
redoubt_program(redoubt-loadtest)
target_compile_definitions(redoubt-loadtest PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt-loadtest PRIVATE Redoubt::loadtest CLI11::CLI11)

add_subdirectory(baseline)
