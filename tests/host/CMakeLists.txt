redoubt_tests(host
  SOURCES crash_test.cpp damage_test.cpp drain_test.cpp failing_match_test.cpp lobby_test.cpp
          pacer_test.cpp recovery_test.cpp stored_versions_test.cpp ticker_test.cpp
          ../support/simulated_disk.cpp
  LINK Redoubt::content Redoubt::defense Redoubt::host spdlog::spdlog)
