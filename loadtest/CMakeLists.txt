# The games that have bots, each a folder of bots/. run/ generates its table from this list.
set(games_with_bots defense rally)

add_subdirectory(metrics)
add_subdirectory(report)
add_subdirectory(scenario)
add_subdirectory(bots)
foreach(game IN LISTS games_with_bots)
  add_subdirectory(bots/${game})
endforeach()
add_subdirectory(run)

add_executable(redoubt-loadtest main.cpp)
redoubt_sources(redoubt-loadtest cli/command_line.cpp cli/scenario_flags.cpp cli/server_flags.cpp)
redoubt_program(redoubt-loadtest)
redoubt_optimise(redoubt-loadtest ON)
target_compile_definitions(redoubt-loadtest PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt-loadtest PRIVATE Redoubt::loadtest_run CLI11::CLI11)

add_subdirectory(baseline)
add_subdirectory(monitor)
