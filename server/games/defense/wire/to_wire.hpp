// Converts the game's enums and small structs to the protocol's.
#pragma once

#include "protocol/messages_generated.h"
#include "server/games/defense/commands.hpp"
#include "server/games/defense/rules.hpp"
#include "server/games/defense/state.hpp"

namespace redoubt::defense {

// For an enum that lists the same values in the same order on both sides. `Last` is the game's.
template <class Wire, auto Last>
[[nodiscard]] constexpr Wire mirrored(decltype(Last) value) {
  static_assert(static_cast<int>(Last) == static_cast<int>(Wire::MAX));
  return static_cast<Wire>(value);
}

[[nodiscard]] constexpr wire::Gait to_wire(Gait gait) {
  return mirrored<wire::Gait, Gait::flyer>(gait);
}
[[nodiscard]] constexpr wire::Weapon to_wire(Weapon weapon) {
  return mirrored<wire::Weapon, Weapon::frost>(weapon);
}
[[nodiscard]] constexpr wire::Targets to_wire(Targets targets) {
  return mirrored<wire::Targets, Targets::both>(targets);
}
[[nodiscard]] constexpr wire::Goal to_wire(Goal goal) {
  return mirrored<wire::Goal, Goal::script>(goal);
}
[[nodiscard]] constexpr wire::Difficulty to_wire(Difficulty difficulty) {
  return mirrored<wire::Difficulty, Difficulty::hard>(difficulty);
}
[[nodiscard]] constexpr wire::Priority to_wire(Priority priority) {
  return mirrored<wire::Priority, Priority::weakest>(priority);
}
[[nodiscard]] constexpr wire::Phase to_wire(Phase phase) {
  return mirrored<wire::Phase, Phase::lost>(phase);
}

[[nodiscard]] inline wire::Boost to_wire(Boost boost) {
  return {boost.damage, boost.range, boost.rate};
}

}  // namespace redoubt::defense
