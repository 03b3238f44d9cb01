redoubt_tests(script
  SOURCES budget_test.cpp runtime_test.cpp sandbox_test.cpp storage_test.cpp
  LINK Redoubt::script)
