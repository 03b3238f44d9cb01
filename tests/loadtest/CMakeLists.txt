redoubt_tests(loadtest
  SOURCES report_test.cpp scenario_test.cpp server_log_test.cpp survey_test.cpp
  LINK Redoubt::loadtest)
