redoubt_tests(client
  SOURCES connection_test.cpp world_test.cpp
  LINK Redoubt::client)
