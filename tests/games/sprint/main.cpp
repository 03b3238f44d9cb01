// `redoubt` with one more game.
#include "server/app/program.hpp"
#include "tests/games/sprint/sprint.hpp"

int main(int argc, char** argv) {
  auto games = redoubt::bundled_games();
  games.push_back(&redoubt::sprint::game_type());
  return redoubt::app::run(argc, argv, games);
}
