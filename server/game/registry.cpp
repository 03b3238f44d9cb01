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
    REDOUBT_CHECK(game->seats() >= 1 && game->seats() <= kMaxSeats);
    REDOUBT_CHECK(game->input_bytes() <= kMaxInputBytes);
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

const GameType* Registry::owner_of_map(std::string_view name) const {
  const auto owner = std::ranges::find_if(games_, [&](const GameType* game) {
    return find_embedded(game->own_maps(), lower_case(name) + ".toml").has_value();
  });
  return owner != games_.end() ? *owner : nullptr;
}

}  // namespace redoubt::game
