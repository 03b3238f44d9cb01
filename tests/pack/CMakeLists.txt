redoubt_tests(pack
  SOURCES mode_pack_test.cpp
  LINK Redoubt::pack Redoubt::store)
