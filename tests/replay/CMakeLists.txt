redoubt_tests(replay
  SOURCES archive_test.cpp command_test.cpp file_test.cpp recorded_match.cpp recorder_test.cpp
          routes_test.cpp
  LINK Redoubt::client Redoubt::defense Redoubt::replay)
redoubt_tests_start(replay redoubt)
