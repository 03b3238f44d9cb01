// What an allocation's metadata asks for: one match, under an id that the matchmaker chose.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/host/lobby.hpp"
#include "shared/core/result.hpp"

namespace redoubt::fleet {

// An allocation overwrites the annotations that it names, and nothing can remove one. So orders
// take turns in numbered slots: neighbours in time survive each other, and the object stays small.
inline constexpr int kOrderSlots = 256;
inline constexpr std::size_t kMaxOrderBytes = 1024;
// The id is all that keeps strangers out of a private match.
inline constexpr std::size_t kMinIdLetters = 12;

// Whether it is one of "0" to "255".
[[nodiscard]] bool is_slot(std::string_view name);

// The place of an error is the order's id, or empty if it has no sound one.
[[nodiscard]] Result<host::MatchRequest> parse_order(std::string_view text);

}  // namespace redoubt::fleet
