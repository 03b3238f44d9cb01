// Finds what is valid in a set of rules, but probably not meant.
#pragma once

#include <string>
#include <vector>

#include "server/games/defense/rules.hpp"

namespace redoubt::defense {

[[nodiscard]] std::vector<std::string> find_oversights(const Rules& rules);

}  // namespace redoubt::defense
