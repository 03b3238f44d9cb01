// All that a player can ask of the game, and the answers. Nothing else changes a match.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "shared/core/grid.hpp"
#include "shared/core/ids.hpp"

namespace redoubt::game {

// Takes a seat. A new seat gets the starting credits; one that was taken before keeps what it had.
struct Join {};
// Ends the preparation and starts the clock.
struct Start {};

struct Build {
  KindId kind = 0;
  Cell cell;
  std::optional<float> y;  // picks the nearest floor; without it, the lowest
};

struct Sell {
  EntityId structure = kNoEntity;
};

struct Command {
  PlayerId player = 0;
  std::uint32_t sequence =
      0;  // the player's own numbering; a tick runs them by player, then by this
  std::variant<Join, Start, Build, Sell> action;
};

enum class Refusal : std::uint8_t {
  none,
  not_a_player,
  match_over,
  already_started,
  unknown_kind,
  off_the_map,
  bad_ground,
  reserved_ground,
  occupied,
  too_few_credits,
  would_seal_base,
  no_such_structure,
  not_the_owner,
};

// The reason as a sentence for a player.
[[nodiscard]] std::string_view explain(Refusal refusal);

struct Verdict {
  PlayerId player = 0;
  std::uint32_t sequence = 0;
  Refusal refusal = Refusal::none;
  EntityId structure = kNoEntity;  // what was built or sold
};

}  // namespace redoubt::game
