// Validates every name and chat line that reaches a match.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace redoubt::net {

// Returns an error message if the trimmed text is invalid. `what` names the text in the message.
[[nodiscard]] std::optional<std::string> validate_text(std::string_view typed,
                                                       std::string_view what,
                                                       std::size_t max_characters);

}  // namespace redoubt::net
