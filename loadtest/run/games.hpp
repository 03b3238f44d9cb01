// Finds a game's bots by its name. No other part of the load tester sees a game's folder.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "loadtest/bots/bot.hpp"

namespace redoubt::loadtest {

struct GameEntry {
  std::string_view name;
  std::unique_ptr<Game> (*make)();
};

// Those that loadtest/CMakeLists.txt lists.
[[nodiscard]] std::span<const GameEntry> games_with_bots();

[[nodiscard]] bool has_bots(std::string_view game);
// A game with no bots of its own gets make_watch_only_game().
[[nodiscard]] std::unique_ptr<Game> create_game(std::string_view game);
[[nodiscard]] GameSchema game_schema(std::string_view game);

}  // namespace redoubt::loadtest
