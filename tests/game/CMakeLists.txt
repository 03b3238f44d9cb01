redoubt_tests(game
  SOURCES command_test.cpp
  LINK Redoubt::game)
