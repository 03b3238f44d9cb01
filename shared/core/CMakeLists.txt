redoubt_module(core
  SOURCES check.cpp file.cpp hash.cpp text.cpp toml_table.cpp
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE tomlplusplus::tomlplusplus xxHash::xxhash)
