// The map, rules and fort of the scene `assault`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/games/defense/rules.hpp"
#include "server/terrain/map.hpp"
#include "shared/core/result.hpp"

namespace redoubt::bench {

struct AssaultSize {
  std::uint32_t enemies = 0;  // on foot, that are to be alive at once
  std::uint32_t vehicles = 0;
  std::uint32_t towers = 0;
};

// The main wave enters over this long.
inline constexpr float kAssaultEntryS = 60;

// Rolling ground with the base in the middle, 16 spawns round the fort, and room behind them.
[[nodiscard]] terrain::Map assault_field(AssaultSize size);

// An ordinary rules file, with the campaign's weapons. Enemies and structures are much tougher, so
// that the battle stays at its height. If `mode` names other rules, their kinds and script are
// added.
[[nodiscard]] Result<std::vector<game::RulesText>> assault_rules(AssaultSize size,
                                                                 const std::string& mode);

// Half of the fort's side.
[[nodiscard]] float fort_reach_m(AssaultSize size);

// A keep with one gate, inside rings of wall whose gaps are staggered. The towers stand in the
// walls. The keep comes first.
[[nodiscard]] std::vector<defense::Build> plan_fort(AssaultSize size, Vec2 base,
                                                    const defense::Rules& rules);

}  // namespace redoubt::bench
