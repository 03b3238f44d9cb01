// A match's fixed inputs. The same setup and commands give the same state at every tick.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "server/games/defense/level/level.hpp"
#include "server/games/defense/rules.hpp"

namespace redoubt::defense {

using game::kMaxEnemies;

// A constant load for benchmarks and load tests, replacing the waves: the match runs from its first
// tick, the base cannot fall, the match never ends, and players have ample credits. No script
// runs.
struct SteadyLoad {
  std::uint32_t enemies = 0;  // on foot, spread over the map and replaced on dying or arriving
  std::uint32_t vehicles = 0;
  std::uint32_t props = 0;  // crates and balls that never sleep
};

struct Setup {
  std::shared_ptr<const Level> level;
  std::shared_ptr<const Rules> rules;
  std::uint64_t seed = 1;
  std::optional<SteadyLoad> load;
  int physics_substeps = 1;
  Difficulty difficulty = Difficulty::normal;

  [[nodiscard]] bool is_scripted() const { return rules->script && !load; }
};

}  // namespace redoubt::defense
