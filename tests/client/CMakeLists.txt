redoubt_tests(client
  SOURCES connection_test.cpp delay_line_test.cpp world_test.cpp
  LINK Redoubt::client)
