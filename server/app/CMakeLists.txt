redoubt_module(app COLD
  SOURCES admin.cpp bench.cpp import_folder.cpp map.cpp mode.cpp program.cpp replay.cpp rules.cpp
          serve.cpp setting_flags.cpp simulate.cpp simulate_defense.cpp simulate_rally.cpp
          texture.cpp
  PUBLIC Redoubt::game
  PRIVATE Redoubt::bench CLI11::CLI11 Redoubt::maps Redoubt::serve spdlog::spdlog)
target_compile_definitions(redoubt_app PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")

add_executable(redoubt main.cpp)
redoubt_program(redoubt)
target_link_libraries(redoubt PRIVATE Redoubt::app Redoubt::games)
