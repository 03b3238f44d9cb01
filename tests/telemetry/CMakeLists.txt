redoubt_tests(telemetry SOURCES metrics_test.cpp LINK Redoubt::telemetry)
