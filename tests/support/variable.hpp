// How long a seeded test runs, for one that can be asked to run longer than CI does.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "shared/core/text.hpp"

namespace redoubt {

inline std::uint32_t number_in_variable(const char* name, std::uint32_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : static_cast<std::uint32_t>(parse_integer(text).value());
}

}  // namespace redoubt
