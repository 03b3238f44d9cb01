redoubt_module(core
  SOURCES chart.cpp check.cpp duration.cpp file.cpp hash.cpp secret.cpp text.cpp toml_table.cpp
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE Boost::headers OpenSSL::Crypto tomlplusplus::tomlplusplus xxHash::xxhash)
