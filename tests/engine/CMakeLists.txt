redoubt_tests(engine
  SOURCES containers_test.cpp executor_test.cpp stored_state_test.cpp
  LINK Redoubt::engine)
