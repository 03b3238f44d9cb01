#include "server/game/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "shared/core/check.hpp"
#include "shared/core/text.hpp"

namespace redoubt::game {

Registry::Registry(std::vector<const GameType*> games) : games_(std::move(games)) {
  for (const GameType* game : games_) {
    REDOUBT_CHECK(std::ranges::count(games_, game->name(), &GameType::name) == 1);
  }
  REDOUBT_CHECK(find(kDefaultGame).has_value());
}

Result<const GameType*> Registry::find(std::string_view name) const {
  const auto found = std::ranges::find(games_, name, &GameType::name);
  if (found != games_.end()) return *found;
  std::vector<std::string_view> names(games_.size());
  std::ranges::transform(games_, names.begin(), &GameType::name);
  return fail("", fmt::format("no game is named {}; this server has {}", quote(name),
                              fmt::join(names, ", ")));
}

std::vector<std::string_view> Registry::stage_names() const {
  std::vector<std::string_view> names;
  for (const GameType* game : games_) {
    for (const std::string_view name : game->stage_names()) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

}  // namespace redoubt::game
