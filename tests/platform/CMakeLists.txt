redoubt_tests(platform SOURCES platform_test.cpp LINK Redoubt::platform)
