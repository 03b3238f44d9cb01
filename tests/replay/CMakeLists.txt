redoubt_tests(replay
  SOURCES archive_test.cpp command_test.cpp file_test.cpp recorder_test.cpp routes_test.cpp studio.cpp
  LINK Redoubt::client Redoubt::replay_routes Redoubt::terrain)
target_compile_definitions(replay_tests PRIVATE REDOUBT_BIN="$<TARGET_FILE_DIR:redoubt>")
add_dependencies(replay_tests redoubt)
