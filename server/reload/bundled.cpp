#include "server/reload/bundled.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "server/content/content.hpp"
#include "server/reload/loader.hpp"

namespace redoubt::reload {
namespace {

struct BundledMap {
  std::string name;
  const game::GameType* owner = nullptr;  // null if it is for every game
  Result<host::MapCard> card;

  [[nodiscard]] Result<terrain::Map> read() const {
    return content::load_map(name, owner != nullptr ? owner->own_maps() : EmbeddedFiles());
  }
};

}  // namespace

Result<host::Offer> bundled_offer(const game::Registry& games, Fork& fork) {
  host::Offer offer;
  std::vector<BundledMap> maps;
  for (const std::string& name : content::bundled_maps()) maps.push_back({name});
  for (const game::GameType* game : games.all()) {
    for (const std::string& name : content::names_of(game->own_maps())) {
      maps.push_back({name, game});
    }
    for (const std::string& name : game->bundled_rules()) {
      const Result<Content> loaded = load_rules(*game, name);
      if (!loaded) return fail(loaded.error());
      offer.rules[{game->name(), name}] = loaded->rules;
    }
  }
  fork.each(maps.size(), [&](std::size_t i) {
    maps[i].card = maps[i].read().and_then([](const terrain::Map& map) { return card_of(map); });
  });
  for (const auto& [name, owner, card] : maps) {
    if (!card) return fail(card.error());
    host::OfferedMap::Refusals refusals;
    for (const game::GameType* game : games.all()) {
      if (owner == nullptr || game == owner) continue;
      refusals[game->name()] = fmt::format("it is a map of {}", owner->name());
    }
    offer.maps[name] = std::make_shared<const host::OfferedMap>(
        name, std::bind_front(&BundledMap::read, BundledMap{name, owner}), *card, refusals);
  }
  return offer;
}

}  // namespace redoubt::reload
