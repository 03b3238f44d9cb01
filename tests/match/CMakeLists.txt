redoubt_tests(match
  SOURCES lobby_test.cpp pacer_test.cpp ticker_test.cpp
  LINK Redoubt::match Redoubt::content)
