redoubt_module(serve
  SOURCES front_desk.cpp serve.cpp settings.cpp
  PUBLIC Redoubt::content Redoubt::match Redoubt::net Redoubt::platform Redoubt::telemetry
  PRIVATE Redoubt::web spdlog::spdlog)

add_executable(redoubt main.cpp serve_command.cpp)
target_compile_definitions(redoubt PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt PRIVATE Redoubt::serve CLI11::CLI11 spdlog::spdlog)
