// Which of the enemies in its range a tower fires at.
#pragma once

#include <optional>

#include "server/games/defense/boosts.hpp"
#include "server/games/defense/caches.hpp"
#include "server/games/defense/messages.hpp"
#include "server/games/defense/setup.hpp"

namespace redoubt::defense {

inline constexpr float kChestHeightM = 1;  // where a soldier is aimed at

// What towers can see.
struct Battlefield {
  const Setup& setup;
  const Routes& routes;
  const Sites& sites;
  const Boosts& boosts;
  const Traffic& traffic;
  const Census& census;
  const Horde& horde;
};

// The best by the tower's priority, and of those that tie, the nearest.
[[nodiscard]] std::optional<Target> choose_target(const Battlefield& field, const Structure& tower,
                                                  Fork& fork);

// Roughly how long that takes.
[[nodiscard]] std::size_t targeting_cost_ns(const Battlefield& field, const Structure& tower);

}  // namespace redoubt::defense
