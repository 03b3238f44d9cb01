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
  // The stage names of all games, without duplicates.
  [[nodiscard]] std::vector<std::string_view> stage_names() const;

 private:
  std::vector<const GameType*> games_;
};

}  // namespace redoubt::game
