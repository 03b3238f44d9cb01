redoubt_tests(core SOURCES text_test.cpp toml_table_test.cpp url_test.cpp LINK Redoubt::core)
