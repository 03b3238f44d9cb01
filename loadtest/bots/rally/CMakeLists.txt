redoubt_module(loadtest_rally
  SOURCES driver.cpp game.cpp
  PUBLIC Redoubt::loadtest_bots)
