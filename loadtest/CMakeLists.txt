add_subdirectory(metrics)
add_subdirectory(report)
add_subdirectory(scenario)
add_subdirectory(bots)
add_subdirectory(bots/defense)
add_subdirectory(run)

add_executable(redoubt-loadtest main.cpp)
redoubt_program(redoubt-loadtest)
target_compile_definitions(redoubt-loadtest PRIVATE REDOUBT_VERSION="${PROJECT_VERSION}")
target_link_libraries(redoubt-loadtest PRIVATE Redoubt::loadtest_run CLI11::CLI11)

add_subdirectory(baseline)
