// Runs a replay's commands again, on its own map and rules, and compares the recorded hashes.
#pragma once

#include <cstddef>

#include "server/engine/schedule.hpp"
#include "server/game/registry.hpp"
#include "server/replay/reader.hpp"
#include "shared/core/fork.hpp"

namespace redoubt::replay {

struct Verified {
  Tick ticks = 0;  // up to the last hash that matched
  std::size_t hashes = 0;
  std::size_t commands = 0;
  bool torn = false;  // the file ends within a record, which was left out
  std::optional<Tick> differs_at;
  std::optional<Error> fault;  // nullopt on success
};

// The fork loads the map.
[[nodiscard]] Verified verify_replay(ReplayReader& reader, const game::Registry& games, Fork& fork,
                                     const engine::Schedule& schedule);

}  // namespace redoubt::replay
