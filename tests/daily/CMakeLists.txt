redoubt_tests(daily
  SOURCES boards_test.cpp challenge_test.cpp
  LINK Redoubt::daily Redoubt::content Redoubt::defense)
if(REDOUBT_POSTGRES)
  target_compile_definitions(daily_tests PRIVATE REDOUBT_POSTGRES)
endif()
