// Reads the text of a rules file, checking every value.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "server/games/defense/rules.hpp"
#include "shared/core/result.hpp"

namespace redoubt::defense {

// For `kinds_from`.
using FindRules = std::function<std::optional<Rules>(std::string_view name)>;

// The source names the text in errors. A script gets only its name.
[[nodiscard]] Result<Rules> parse_rules(std::string_view text, std::string name,
                                        std::string_view source,
                                        const FindRules& find_bundled = {});

using game::RulesText;

// Reads the first, which may borrow its kinds from the second, and so on. Its script is the last.
// This is how rules are stored with a match, since the bundled ones change from release to release.
[[nodiscard]] Result<Rules> parse_rules(std::span<const RulesText> texts, std::string_view source);

}  // namespace redoubt::defense
