// What `redoubt simulate` asks of each game that has bots.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/game/settings.hpp"
#include "shared/core/fork.hpp"
#include "shared/core/result.hpp"

namespace redoubt::app {

struct SimulateOptions {
  std::string game{game::kDefaultGame};
  std::optional<std::string> map;  // these two default to the game's own
  std::optional<std::string> rules;
  std::string data_dir;  // its names have become paths by the time that a game is called
  std::string bots = "mixed";
  game::Difficulty difficulty = game::Difficulty::normal;
  std::optional<int> players;
  std::uint32_t seeds = 10;
  std::uint32_t max_seconds = 3600;
  bool json = false;
};

[[nodiscard]] Result<> check_defense_options(const SimulateOptions& options);
[[nodiscard]] Result<> simulate_defense(const SimulateOptions& options, Fork& fork);

[[nodiscard]] Result<> check_rally_options(const SimulateOptions& options);
[[nodiscard]] Result<> simulate_rally(const SimulateOptions& options, Fork& fork);

}  // namespace redoubt::app
