// The values of environment variables, as env files leave them.
#pragma once

#include <string>
#include <string_view>

#include "shared/core/text.hpp"

namespace redoubt {

// The value without the blanks or CR at its ends, and without a pair of quotes around all of it.
// Docker's env files and `export $(cat FILE)` pass those on, where a shell would remove them.
[[nodiscard]] inline std::string clean_variable(std::string_view value) {
  value = trim(value);
  const bool is_quoted = (value.starts_with('"') || value.starts_with('\'')) && value.size() >= 2 &&
                         value.back() == value.front();
  return std::string(is_quoted ? trim(value.substr(1, value.size() - 2)) : value);
}

}  // namespace redoubt
