// Reads the text of a rules file, checking every value.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include <string_view>

#include "server/game/rules.hpp"
#include "shared/core/result.hpp"

namespace redoubt::game {

// For `kinds_from`.
using FindRules = std::function<std::optional<Rules>(std::string_view name)>;

// The source names the text in errors.
[[nodiscard]] Result<Rules> parse_rules(std::string_view text, std::string name,
                                        std::string_view source,
                                        const FindRules& find_bundled = {});

}  // namespace redoubt::game
