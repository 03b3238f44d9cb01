// The inputs of one tick, which are enough to replay it. An empty step need not be stored.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/storage_generated.h"
#include "server/game/game.hpp"

namespace redoubt::store {

struct Step {
  Tick tick = 0;  // the number of ticks run before this one
  // A checkpoint was forced just before it, and saving may drop a game's caches.
  bool rebuilds = false;
  std::vector<game::Command> commands;
  std::optional<std::uint64_t> hash;  // of the state after it

  [[nodiscard]] bool is_empty() const { return !rebuilds && commands.empty() && !hash; }
};

[[nodiscard]] flatbuffers::Offset<stored::Step> write_step(flatbuffers::FlatBufferBuilder& builder,
                                                           const Step& step);
// Returns nullopt if the step has a command that this release does not know. Orders can share their
// bytes, so `budget_bytes`, which starts as the record's size, bounds what is copied.
[[nodiscard]] std::optional<Step> read_step(const stored::Step& step, std::size_t& budget_bytes);

// Runs the step, whose tick must be the game's next. False if the hash is not the recorded one.
[[nodiscard]] bool replay_step(game::Game& game, const Step& step,
                               const engine::Schedule& schedule);

}  // namespace redoubt::store
