redoubt_module(core
  SOURCES chart.cpp check.cpp duration.cpp encoding.cpp file.cpp hash.cpp html.cpp secret.cpp text.cpp
          toml_table.cpp url.cpp
  PUBLIC fmt::fmt glm::glm tl::expected
  PRIVATE Boost::url ICU::uc ICU::data OpenSSL::Crypto tomlplusplus::tomlplusplus xxHash::xxhash)
