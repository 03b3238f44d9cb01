// Scenarios as TOML: the bundled ones, and users' files. docs/load-testing.md lists the keys.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/scenario/scenario.hpp"

namespace redoubt::loadtest {

// The path names the scenario and its errors, and is where the paths in it start.
[[nodiscard]] Result<Scenario> parse_scenario(std::string_view bytes,
                                              const std::filesystem::path& path);

// A bundled name in any letter case, or else a file.
[[nodiscard]] Result<Scenario> find_scenario(const std::string& name_or_path);

[[nodiscard]] std::vector<std::string> bundled_scenarios();

}  // namespace redoubt::loadtest
