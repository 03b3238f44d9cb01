// The process's environment variables.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "shared/core/variable.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::config {

// Values by name, as they were given.
using Environment = std::map<std::string, std::string, std::less<>>;

// Returns the cleaned value. An empty variable counts as unset, since shells and Compose files
// often produce those by accident.
[[nodiscard]] inline std::optional<std::string> read_variable(
    std::string_view name, const Environment& environment = platform::variables()) {
  const auto found = environment.find(name);
  if (found == environment.end()) return std::nullopt;
  std::string value = clean_variable(found->second);
  if (value.empty()) return std::nullopt;
  return value;
}

}  // namespace redoubt::config
