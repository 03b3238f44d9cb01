redoubt_tests(config
  SOURCES config_test.cpp settings_test.cpp variables_test.cpp
  LINK Redoubt::defense nlohmann_json::nlohmann_json Redoubt::serve)
