// Tells a misspelt setting from the other REDOUBT_* variables that a process may be given.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/config/environment.hpp"
#include "shared/core/result.hpp"

namespace redoubt::config {

// Whether Kubernetes made it, as it does for each Service in a pod's namespace.
[[nodiscard]] bool is_service_link(std::string_view name, std::string_view value);

// Fails on a near miss of a setting's name. Otherwise returns the REDOUBT_* names that no part of
// this project uses.
[[nodiscard]] Result<std::vector<std::string>> check_variable_names(const Environment& environment);

}  // namespace redoubt::config
