redoubt_tests(telemetry
  SOURCES metrics_test.cpp slowest_match_test.cpp
  LINK Redoubt::telemetry spdlog::spdlog)
