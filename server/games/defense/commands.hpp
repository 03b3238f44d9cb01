// All that a player can ask of the game, and the answers. Nothing else changes a match.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "server/game/command.hpp"
#include "shared/core/grid.hpp"
#include "shared/core/ids.hpp"

namespace redoubt::defense {

inline constexpr std::size_t kMaxPlayers = 8;
inline constexpr KindId kNoKind = 255;

// Here, Leave stops a seat from earning and from making enemies stronger, and Retract takes down a
// player's structures and refunds them in full.
using game::Join;
using game::kNobody;
using game::Leave;
using game::ParticipantId;
using game::Retract;
using game::Start;
using game::Vacate;

struct Build {
  KindId kind = 0;
  Cell cell;
  std::optional<float> y;  // picks the nearest floor; without it, the lowest
};

struct Sell {
  EntityId structure = kNoEntity;
};

struct Upgrade {
  EntityId structure = kNoEntity;
  KindId kind = kNoKind;  // one of its upgrades, or else the first
};

// Which enemy in range a tower fires at. `first` is the one with the shortest route to the base.
enum class Priority : std::uint8_t { nearest, first, strongest, weakest };

struct SetPriority {
  EntityId structure = kNoEntity;
  Priority priority = Priority::nearest;
};

struct Give {
  PlayerId to = 0;
  std::int32_t credits = 0;
  ParticipantId participant = kNobody;  // who must be in that seat
};

// Advances the clock to the next wave, once the previous wave has fully entered.
struct CallWave {};

// Answers a choice that the script has offered.
struct Choose {
  std::uint32_t choice = 0;
  std::uint8_t option = 0;
};

struct Command {
  PlayerId player = 0;
  // The player's sequence number. A tick runs seat changes first, then the other commands by player
  // and sequence.
  std::uint32_t sequence = 0;
  std::variant<Join, Start, Build, Sell, Upgrade, SetPriority, Give, CallWave, Leave, Retract,
               Vacate, Choose>
      action;
};

enum class Refusal : std::uint8_t {
  none,
  not_a_player,
  match_over,
  already_started,
  unknown_kind,
  off_the_map,
  bad_ground,
  near_the_base,
  near_a_spawn,
  no_build_area,
  occupied,
  too_few_credits,
  starting_credits,
  would_seal_base,
  no_such_structure,
  not_the_owner,
  fully_upgraded,
  no_such_player,
  no_wave_to_call,
  wave_overdue,
  no_such_choice,
};

// The reason as a sentence for a player.
[[nodiscard]] std::string_view explain(Refusal refusal);

struct CommandResult {
  PlayerId player = 0;
  std::uint32_t sequence = 0;
  Refusal refusal = Refusal::none;
  EntityId structure = kNoEntity;  // what was built or sold
};

}  // namespace redoubt::defense
