// What a game reports to the engine: its progress, its players, and how commands turned out.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/messages_generated.h"
#include "server/game/command.hpp"
#include "shared/core/grid.hpp"

namespace redoubt::game {

// Every match is saved at multiples of this, so save() must change nothing at those ticks.
inline constexpr Tick kCheckpointTicks = 30 * kTicksPerSecond;

// For the lobby, the admin page and the metrics. A game leaves at 0 what it does not have.
struct Gauges {
  std::uint32_t wave = 0;
  std::size_t enemies = 0;
  std::size_t bodies = 0;
  std::size_t structures = 0;
  std::uint64_t tiles_rebuilt = 0;  // of the navmesh, since the match began
  float base_health = 0;
};

struct Status {
  Tick tick = 0;     // ticks run so far
  Tick elapsed = 0;  // ticks run since play started
  wire::Phase phase = wire::Phase::Preparing;
  bool is_small = true;  // true if a tick is faster serially than forked
  Gauges gauges;
  // Asks to be saved now, because the ticks since the last checkpoint would be slow to run again.
  bool is_checkpoint_due = false;

  [[nodiscard]] bool is_saved_now() const {
    return is_checkpoint_due || tick % kCheckpointTicks == 0;
  }
  [[nodiscard]] bool has_started() const { return phase != wire::Phase::Preparing; }
  [[nodiscard]] bool is_over() const { return has_started() && phase != wire::Phase::Running; }
};

// A statistic in the result. `name` must be a string constant.
struct Stat {
  std::string_view name;
  std::int64_t value = 0;
};

// 0 if there is none of that name.
[[nodiscard]] inline std::int64_t stat_named(std::span<const Stat> stats, std::string_view name) {
  const auto found = std::ranges::find(stats, name, &Stat::name);
  return found == stats.end() ? 0 : found->value;
}

// The engine compares these with its roster before each tick, and issues the seat changes that are
// needed. So the result is part of the game's state, and is recovered with it.
struct Player {
  ParticipantId participant = kNobody;
  PlayerId seat = kNoPlayer;   // kNoPlayer once they have lost it
  bool present = false;        // they have joined, and not left
  bool owns_entities = false;  // so their seat is kept longer in the lobby
  std::vector<Stat> stats;
};

// A line for every client. In the text, {player} and {other} stand for those seats' names.
struct Notice {
  wire::NoticeKind kind = wire::NoticeKind::Announcement;
  std::string text;
  PlayerId other = kNoPlayer;
};

struct CommandResult {
  std::uint32_t sequence = 0;
  wire::Refusal refusal = wire::Refusal::Accepted;
  std::string_view reason;      // a constant sentence, for a refusal
  EntityId entity = kNoEntity;  // the entity created or changed
  std::optional<Notice> notice;
};

// After an inexact recovery, the same command may create an entity with a different id. The engine
// then matches entities by position.
struct PlacedEntity {
  EntityId id = kNoEntity;
  Cell cell;
  float y = 0;
};

}  // namespace redoubt::game
