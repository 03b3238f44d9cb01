// Bots play one whole match at full speed, and its figures are kept by wave and by tower.
#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "server/games/defense/bots/team.hpp"

namespace redoubt::defense {

struct TrialOptions {
  Style style = Style::mixed;
  int players = 1;
  std::uint32_t max_seconds = 3600;
  std::stop_token stop;
};

// From its start to the next wave's.
struct WaveFigures {
  std::uint64_t kills = 0;
  std::uint64_t arrivals = 0;
  double base_damage = 0;
};

// Of one buildable kind, with its upgrades.
struct TowerFigures {
  std::uint64_t built = 0;
  std::int64_t spent = 0;
  std::uint64_t kills = 0;
  double health_killed = 0;  // the full health of those enemies
};

struct Trial {
  std::uint64_t seed = 0;
  Progress progress;
  std::size_t most_alive = 0;
  std::vector<WaveFigures> waves;  // those that began; what came before any counts as the first
  std::vector<TowerFigures> towers;
  std::vector<std::string> printed;  // the script's first lines, each with its time
  std::string script_error;

  [[nodiscard]] bool won() const { return progress.phase == Phase::won; }
};

[[nodiscard]] Trial play_trial(const Setup& setup, const TrialOptions& options);

}  // namespace redoubt::defense
