redoubt_module(core
  SOURCES check.cpp file.cpp hash.cpp text.cpp toml_table.cpp
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE Boost::headers tomlplusplus::tomlplusplus xxHash::xxhash)
