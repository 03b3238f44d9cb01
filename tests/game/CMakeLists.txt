redoubt_tests(rules SOURCES rules_file_test.cpp LINK Redoubt::game)
