// What went into one tick, which is all that it takes to run it again. A tick with nothing to say
// need not be stored.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/storage_generated.h"
#include "server/games/defense/game.hpp"

namespace redoubt::store {

struct Step {
  Tick tick = 0;  // how many had been run before it
  // A checkpoint was forced just before it, and saving one drops the physics' caches.
  bool rebuilds = false;
  std::vector<defense::Command> commands;
  std::optional<std::uint64_t> hash;  // of the state after it

  [[nodiscard]] bool is_empty() const { return !rebuilds && commands.empty() && !hash; }
};

[[nodiscard]] flatbuffers::Offset<stored::Step> write_step(flatbuffers::FlatBufferBuilder& builder,
                                                           const Step& step);
// Nothing if it has a command that this release does not know.
[[nodiscard]] std::optional<Step> read_step(const stored::Step& step);

// Runs the step, whose tick must be the game's next. False if the hash is not the recorded one.
[[nodiscard]] bool run_again(defense::Game& game, const Step& step, const engine::Schedule& schedule);

}  // namespace redoubt::store
