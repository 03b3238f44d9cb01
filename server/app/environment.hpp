// The variables that this process was started with.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace redoubt::app {

// An empty variable counts as unset, as shells and Compose files make them so easily.
[[nodiscard]] inline std::optional<std::string> read_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): none is ever set
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace redoubt::app
