redoubt_tests(match
  SOURCES council_test.cpp insight_test.cpp lobby_test.cpp pacer_test.cpp participants_test.cpp
          reconnect_test.cpp room_test.cpp ticker_test.cpp
  LINK Redoubt::match Redoubt::content Redoubt::client)
redoubt_tests(recovery
  SOURCES crash_test.cpp failing_match_test.cpp journal_test.cpp recovery_test.cpp simulated_disk.cpp
  LINK Redoubt::match Redoubt::content spdlog::spdlog)
redoubt_tests(broadcast
  SOURCES broadcast_field.cpp broadcast_world_test.cpp broadcaster_test.cpp
  LINK Redoubt::broadcast Redoubt::client)
