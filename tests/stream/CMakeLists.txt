redoubt_tests(stream
  SOURCES broadcaster_test.cpp field.cpp world_test.cpp
  LINK Redoubt::client Redoubt::defense)
