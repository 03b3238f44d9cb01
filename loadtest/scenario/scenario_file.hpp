// Scenarios as TOML: the bundled ones, and users' files. docs/load-testing.md lists the keys.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/scenario/scenario.hpp"

namespace redoubt::loadtest {

// The path names the scenario and its errors, and relative paths in it start at its folder. The
// schemas of the file's games decide which other keys and thresholds it may have.
[[nodiscard]] Result<Scenario> parse_scenario(std::string_view bytes,
                                              const std::filesystem::path& path,
                                              const SchemaLookup& schema_of);

// A bundled name in any letter case, or else a file.
[[nodiscard]] Result<Scenario> find_scenario(const std::string& name_or_path,
                                             const SchemaLookup& schema_of);

[[nodiscard]] std::vector<std::string> bundled_scenarios();

}  // namespace redoubt::loadtest
