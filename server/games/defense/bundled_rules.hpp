// Loads tower-defense rules by a bundled name or a path.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/games/defense/rules_file.hpp"

namespace redoubt::defense {

inline constexpr std::string_view kDefaultRules = "classic";

// In alphabetical order.
[[nodiscard]] std::vector<std::string> bundled_rules();

// A script's top level is run, to check it.
[[nodiscard]] Result<Rules> load_rules(std::string_view name_or_path);
// It also appends their text to `texts`, then that of the bundled rules that they borrow from, and
// then their script.
[[nodiscard]] Result<Rules> load_rules(std::string_view name_or_path,
                                       std::vector<RulesText>& texts);

// The types of the script's interface, for lua-language-server.
[[nodiscard]] std::string_view script_annotations();

}  // namespace redoubt::defense
