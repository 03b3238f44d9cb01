redoubt_tests(replay
  SOURCES archive_test.cpp command_test.cpp file_test.cpp recorder_test.cpp routes_test.cpp studio.cpp
  LINK Redoubt::client Redoubt::replay_routes Redoubt::terrain)
redoubt_tests_start(replay redoubt)
