// How the AI's three strengths differ. All drive the same car as a player.
#pragma once

#include <array>

#include "server/games/rally/rules.hpp"

namespace redoubt::rally {

struct Skill {
  float speed = 1;          // the share of the top speed that it drives at
  float cornering = 1;      // the share of the grip that it dares to use
  Tick reaction_ticks = 1;  // between looks for the closest flag
  bool boosts = false;
};

[[nodiscard]] inline const Skill& skill_of(Strength strength) {
  static constexpr std::array kSkills{Skill{0.48F, 0.3F, 45, false}, Skill{0.7F, 0.5F, 20, false},
                                      Skill{1, 0.75F, 5, true}};
  return kSkills.at(static_cast<std::size_t>(strength));
}

}  // namespace redoubt::rally
