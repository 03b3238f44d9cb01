redoubt_tests(store
  SOURCES packing_test.cpp records_test.cpp
  LINK Redoubt::store Redoubt::content)
