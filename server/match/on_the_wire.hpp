// The game's small types as the protocol spells them.
#pragma once

#include "protocol/messages_generated.h"
#include "server/game/commands.hpp"
#include "server/game/rules.hpp"
#include "server/game/state.hpp"

namespace redoubt::match {

[[nodiscard]] inline wire::Vec3 on_the_wire(Vec3 point) { return {point.x, point.y, point.z}; }

// For an enum that lists the same values in the same order on both sides. `Last` is the game's.
template <class Wire, auto Last>
[[nodiscard]] constexpr Wire mirrored(decltype(Last) value) {
  static_assert(static_cast<int>(Last) == static_cast<int>(Wire::MAX));
  return static_cast<Wire>(value);
}

[[nodiscard]] constexpr wire::Gait on_the_wire(game::Gait gait) {
  return mirrored<wire::Gait, game::Gait::flyer>(gait);
}
[[nodiscard]] constexpr wire::Weapon on_the_wire(game::Weapon weapon) {
  return mirrored<wire::Weapon, game::Weapon::frost>(weapon);
}
[[nodiscard]] constexpr wire::Targets on_the_wire(game::Targets targets) {
  return mirrored<wire::Targets, game::Targets::both>(targets);
}
[[nodiscard]] constexpr wire::Goal on_the_wire(game::Goal goal) {
  return mirrored<wire::Goal, game::Goal::endless>(goal);
}
[[nodiscard]] constexpr wire::Difficulty on_the_wire(game::Difficulty difficulty) {
  return mirrored<wire::Difficulty, game::Difficulty::hard>(difficulty);
}
[[nodiscard]] constexpr wire::Priority on_the_wire(game::Priority priority) {
  return mirrored<wire::Priority, game::Priority::weakest>(priority);
}
[[nodiscard]] constexpr wire::Phase on_the_wire(game::Phase phase) {
  return mirrored<wire::Phase, game::Phase::lost>(phase);
}

}  // namespace redoubt::match
