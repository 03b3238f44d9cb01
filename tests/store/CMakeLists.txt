redoubt_tests(store
  SOURCES journal_file_test.cpp packing_test.cpp records_test.cpp
  LINK Redoubt::store Redoubt::content)
