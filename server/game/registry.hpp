// The games that one program holds.
#pragma once

#include <string_view>
#include <vector>

#include "server/game/game.hpp"

namespace redoubt::game {

class Registry {
 public:
  // The games must outlive the registry, have distinct names, and include kDefaultGame.
  explicit Registry(std::vector<const GameType*> games);

  [[nodiscard]] const std::vector<const GameType*>& all() const { return games_; }
  [[nodiscard]] const GameType& default_game() const { return *find(kDefaultGame).value(); }
  // The error has no place.
  [[nodiscard]] Result<const GameType*> find(std::string_view name) const;
  // The game that has a map of its own by that name, or else null.
  [[nodiscard]] const GameType* owner_of_map(std::string_view name) const;

 private:
  std::vector<const GameType*> games_;
};

}  // namespace redoubt::game
