// Reads the text of a rules file, checking every value.
#pragma once

#include <string>
#include <string_view>

#include "server/game/rules.hpp"
#include "shared/core/result.hpp"

namespace redoubt::game {

// The source names the text in errors.
[[nodiscard]] Result<Rules> parse_rules(std::string_view text, std::string name,
                                        std::string_view source);

}  // namespace redoubt::game
