redoubt_tests(admin
  SOURCES office_test.cpp storage_test.cpp
  LINK Redoubt::admin)
