// What an allocation's metadata asks for: one match, under an id that the matchmaker chose.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/host/lobby.hpp"
#include "shared/core/result.hpp"

namespace redoubt::fleet {

// An allocation can overwrite annotations but never remove them. So orders rotate through numbered
// slots: consecutive orders do not overwrite each other, and the object stays small.
inline constexpr int kOrderSlots = 256;
inline constexpr std::size_t kMaxOrderBytes = 1024;
// The id is all that keeps strangers out of a private match.
inline constexpr std::size_t kMinIdLetters = 12;

// Whether it is one of "0" to "255".
[[nodiscard]] bool is_slot(std::string_view name);

// An error's place is the order's id, or empty if it has no valid id.
[[nodiscard]] Result<host::MatchRequest> parse_order(std::string_view text);

}  // namespace redoubt::fleet
