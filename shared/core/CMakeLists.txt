redoubt_module(core
  SOURCES check.cpp hash.cpp
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE xxHash::xxhash)
