#include "loadtest/run/games.hpp"

#include <algorithm>

#include "loadtest/bots/watch_only.hpp"

namespace redoubt::loadtest {

bool has_bots(std::string_view game) {
  return std::ranges::count(games_with_bots(), game, &GameEntry::name) > 0;
}

std::unique_ptr<Game> create_game(std::string_view game) {
  for (const GameEntry& entry : games_with_bots()) {
    if (entry.name == game) return entry.make();
  }
  return make_watch_only_game();
}

GameSchema game_schema(std::string_view game) { return create_game(game)->schema(); }

}  // namespace redoubt::loadtest
