redoubt_tests(replay
  SOURCES archive_test.cpp command_test.cpp file_test.cpp outage_test.cpp range_test.cpp
          recorded_match.cpp recorder_test.cpp routes_test.cpp store_fixture.cpp store_test.cpp
  LINK Redoubt::client Redoubt::defense Redoubt::replay)
redoubt_tests_start(replay redoubt)
target_compile_definitions(replay_tests PRIVATE REDOUBT_HAS_POSTGRES=$<BOOL:${REDOUBT_POSTGRES}>)
