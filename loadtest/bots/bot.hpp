// The whole interface between the load tester and a game. The load tester does the connecting,
// scheduling and measuring, so an implementation sees no socket or clock.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"
#include "loadtest/scenario/scenario.hpp"
#include "shared/core/random.hpp"

namespace redoubt::loadtest {

// Chooses one player's commands in one match. It survives reconnections.
class Bot {
 public:
  virtual ~Bot() = default;

  // A Command with this sequence number. Earlier commands may still be unanswered.
  [[nodiscard]] virtual client::Bytes next_command(const client::World& world,
                                                   std::uint32_t sequence) = 0;
  // Called at most once for each of those commands. It may add to the counters of its schema.
  virtual void on_answer(const wire::Answer& answer, GameCounts& counts) = 0;
  // For a game that is steered: the Inputs to send now.
  [[nodiscard]] virtual std::vector<client::Bytes> on_seat_state(const wire::SeatState& /*state*/,
                                                                 GameCounts& /*counts*/) {
    return {};
  }
  // The Preview that a browser would send next while its player places something. None in a game
  // without previews.
  [[nodiscard]] virtual std::optional<client::Bytes> next_preview(const client::World& /*world*/,
                                                                  std::uint32_t /*sequence*/) {
    return std::nullopt;
  }
};

struct BotSetup {
  const MatchPlan& match;
  std::uint64_t seed = 0;      // the scenario's
  const client::World& world;  // it has had the Welcome, but no Snapshot yet
  std::string_view server;     // its URL, for caches that are shared between bots
  Random random;               // this bot's own, derived from the scenario's seed
};

struct ViewTarget {
  Vec2 centre;
  float max_speed_mps = std::numeric_limits<float>::infinity();
};

// One is made for each thread of a run, and outlives its bots.
class Game {
 public:
  virtual ~Game() = default;

  [[nodiscard]] virtual GameSchema schema() const = 0;
  // An error counts against the run, and that client leaves.
  [[nodiscard]] virtual Result<std::unique_ptr<Bot>> make_bot(const BotSetup& setup) = 0;
  // Where a player or spectator should look, asked whenever its view may move. With none, it looks
  // at a spawn.
  [[nodiscard]] virtual std::optional<ViewTarget> view_target(const client::World& world) const = 0;
};

}  // namespace redoubt::loadtest
