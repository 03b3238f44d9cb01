redoubt_tests(serve SOURCES settings_test.cpp LINK Redoubt::serve)
