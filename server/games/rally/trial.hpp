// A whole match that the AI plays alone, watched from outside for cars in trouble.
#pragma once

#include <map>
#include <string>

#include "server/games/rally/world.hpp"

namespace redoubt::rally {

struct Trial {
  std::uint64_t seed = 0;
  bool finished = false;
  double seconds = 0;
  std::string winner = "nobody";  // a strength, or "team 1"
  std::map<Strength, double> flags_per_car;
  std::uint64_t captures = 0;
  std::uint32_t rescues = 0;
  double longest_stuck_s = 0;  // that any car stayed within 5 m of one place
  std::uint32_t falls = 0;     // cars that were ever under the ground, or below the map
};

// The setup must have passed check_room().
[[nodiscard]] Trial play_out(const Setup& setup, Tick max_ticks);

}  // namespace redoubt::rally
