redoubt_tests(loadtest SOURCES report_test.cpp survey_test.cpp LINK Redoubt::loadtest)
