# The game of docs/writing-a-game.md.
add_executable(redoubt-sprint main.cpp sprint.cpp)
redoubt_program(redoubt-sprint)
target_link_libraries(redoubt-sprint PRIVATE Redoubt::app Redoubt::games)

redoubt_tests(sprint SOURCES hosting_test.cpp LINK Redoubt::e2e_harness nlohmann_json::nlohmann_json)
redoubt_tests_start(sprint redoubt redoubt-loadtest redoubt-sprint)
