// Every message that a client can send, as finished bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "shared/core/grid.hpp"

namespace redoubt::client {

using Bytes = std::vector<std::uint8_t>;

// Each is empty if there is none.
struct Credentials {
  std::string token;  // from an earlier Welcome to the same match: it returns to that seat
  std::string password;
  std::string ticket;
  std::string client_key;  // made once and kept: it returns to a seat by quick play too
};

// An empty match id asks for any listed match of `game` with a free seat. An empty game means
// "defense".
[[nodiscard]] Bytes hello_message(std::string_view match_id, std::string_view name,
                                  bool spectator = false, std::uint8_t colour = 255,
                                  const Credentials& credentials = {}, std::string_view game = {});
// With `overview`, the rest of the map is sent as counts.
[[nodiscard]] Bytes view_message(Vec2 min, Vec2 max, bool overview = false);
[[nodiscard]] Bytes start_message(std::uint32_t sequence);
// `y` picks the nearest floor; without it, the lowest.
[[nodiscard]] Bytes build_message(std::uint32_t sequence, KindId kind, Cell cell,
                                  std::optional<float> y = {});
[[nodiscard]] Bytes sell_message(std::uint32_t sequence, EntityId structure);
// `kind` is one of the `upgrades` of the structure's kind, or 255 for the first.
[[nodiscard]] Bytes upgrade_message(std::uint32_t sequence, EntityId structure, KindId kind = 255);
[[nodiscard]] Bytes priority_message(std::uint32_t sequence, EntityId structure,
                                     wire::Priority priority);
[[nodiscard]] Bytes give_message(std::uint32_t sequence, PlayerId player, std::int32_t credits);
[[nodiscard]] Bytes call_wave_message(std::uint32_t sequence);
// Answers the Choice with that id. Options count from 0.
[[nodiscard]] Bytes choose_message(std::uint32_t sequence, std::uint32_t choice,
                                   std::uint8_t option);
[[nodiscard]] Bytes ready_message(std::uint32_t sequence, bool ready = true);
[[nodiscard]] Bytes profile_message(std::uint32_t sequence, std::string_view name,
                                    std::uint8_t colour = 255);
[[nodiscard]] Bytes chat_message(std::uint32_t sequence, std::string_view text);
[[nodiscard]] Bytes ping_message(std::uint32_t sequence, Vec3 at);
// `player` is who would be kicked.
[[nodiscard]] Bytes vote_message(std::uint32_t sequence, wire::Motion motion, bool yes = true,
                                 PlayerId player = 0);
[[nodiscard]] Bytes rematch_message(std::uint32_t sequence);
[[nodiscard]] Bytes lock_message(std::uint32_t sequence, bool locked = true);
// A command of any game but tower defense. `data` follows that game's own schema.
[[nodiscard]] Bytes game_command_message(std::uint32_t sequence,
                                         std::span<const std::uint8_t> data);
// The state of the controls from that tick on, for a game that is steered.
[[nodiscard]] Bytes input_message(Tick tick, std::span<const std::uint8_t> data);

// The sequence is not 0.
[[nodiscard]] Bytes preview_message(std::uint32_t sequence, KindId kind, Cell cell,
                                    std::optional<float> y = {});
// The same for a line of 1 to 64 structures.
[[nodiscard]] Bytes line_preview_message(std::uint32_t sequence, KindId kind,
                                         std::span<const Cell> cells, std::optional<float> y = {});
// The same, for any game but tower defense. The answer is a Survey with `data`.
[[nodiscard]] Bytes preview_message(std::uint32_t sequence, std::span<const std::uint8_t> data);
[[nodiscard]] Bytes echo_message(std::uint32_t token);
[[nodiscard]] Bytes inspect_message(bool on);

}  // namespace redoubt::client
