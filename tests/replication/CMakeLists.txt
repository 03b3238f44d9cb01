redoubt_tests(replication
  SOURCES codec_test.cpp version_1_test.cpp
  LINK Redoubt::replication)
