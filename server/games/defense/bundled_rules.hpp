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

[[nodiscard]] Result<Rules> load_rules(std::string_view name_or_path);
// It also appends their text to `texts`, and then that of the bundled rules that they borrow from.
[[nodiscard]] Result<Rules> load_rules(std::string_view name_or_path,
                                       std::vector<RulesText>& texts);

}  // namespace redoubt::defense
