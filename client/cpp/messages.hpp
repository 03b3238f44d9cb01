// Every message that a client can send, as finished bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "shared/core/grid.hpp"

namespace redoubt::client {

using Bytes = std::vector<std::uint8_t>;

// An empty match id asks for any listed match with a free seat.
[[nodiscard]] Bytes hello_message(std::string_view match_id, std::string_view name,
                                  bool spectator = false);
[[nodiscard]] Bytes view_message(Vec2 min, Vec2 max);
[[nodiscard]] Bytes start_message(std::uint32_t sequence);
// `y` picks the nearest floor; without it, the lowest.
[[nodiscard]] Bytes build_message(std::uint32_t sequence, KindId kind, Cell cell,
                                  std::optional<float> y = {});
[[nodiscard]] Bytes sell_message(std::uint32_t sequence, EntityId structure);

}  // namespace redoubt::client
