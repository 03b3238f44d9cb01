// The check on every name and line of chat that reaches a match.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace redoubt::net {

// A sentence on what is wrong with the text once it is trimmed, if anything is. `what` names it.
[[nodiscard]] std::optional<std::string> fault_in_text(std::string_view typed,
                                                       std::string_view what,
                                                       std::size_t max_characters);

}  // namespace redoubt::net
