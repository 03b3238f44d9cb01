redoubt_module(loadtest
  SOURCES api.cpp bot.cpp distribution.cpp local_server.cpp options.cpp report.cpp run.cpp
          squad.cpp survey.cpp tactics.cpp threshold.cpp
  PUBLIC Redoubt::client Redoubt::platform
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(redoubt-loadtest main.cpp)
target_compile_definitions(redoubt-loadtest PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt-loadtest PRIVATE Redoubt::loadtest CLI11::CLI11)

add_subdirectory(baseline)
