#include "server/host/catalog.hpp"

#include <ranges>

namespace redoubt::host {

Result<LoadedMap> load_for(const game::GameType& game, terrain::Map map, Fork& fork,
                           const game::LoadProgress& progress) {
  Result<std::shared_ptr<const game::Level>> level = game.load_level(map, fork, progress);
  if (!level) return fail(level.error());
  if (const auto& encoded = (*level)->encoded_map(); !encoded) return fail(encoded.error());
  return LoadedMap{std::move(*level),
                   std::make_shared<const store::PackedMap>(store::pack_map(map))};
}

void Catalog::add_map(const std::string& name, ReadMap read, MapCard card) {
  MapEntry& entry = maps_[name] = {std::move(read), std::move(card)};
  for (const game::GameType* game : games_.all()) entry.by_game.try_emplace(game->name());
}

// The other games read the packed copy, since the map's files may have changed by then.
void Catalog::add_loaded_map(const LoadedMap& map, MapCard card) {
  const std::string& name = map.level->map().name;
  add_map(
      name, [name, packed = map.packed] { return store::unpack_map(packed->bytes, name); },
      std::move(card));
  LazyMap& own = maps_.at(name).by_game.at(map.level->type().name());
  std::call_once(own.loaded, [&] { own.map = map; });
}

void Catalog::add_rules(const game::GameType& game, game::Rules rules) {
  const std::string name = rules.texts.front().name;
  rules_[{game.name(), name}] = std::move(rules);
}

void Catalog::withhold_map(const std::string& name, const game::GameType& game) {
  maps_.at(name).by_game.at(game.name()).is_withheld = true;
}

std::vector<std::string> Catalog::map_names(const game::GameType& game) const {
  std::vector<std::string> names;
  for (const std::string& name : std::views::keys(maps_)) {
    if (offers_map(game, name)) names.push_back(name);
  }
  return names;
}

bool Catalog::offers_map(const game::GameType& game, const std::string& name) const {
  return has_map(name) && !maps_.at(name).by_game.at(game.name()).is_withheld;
}

std::vector<std::string> Catalog::rules_names(const game::GameType& game) const {
  std::vector<std::string> names;
  for (const auto& [owner, name] : std::views::keys(rules_)) {
    if (owner == game.name()) names.push_back(name);
  }
  return names;
}

const game::Rules* Catalog::rules(const game::GameType& game, const std::string& name) const {
  const auto found = rules_.find({game.name(), name});
  return found == rules_.end() ? nullptr : &found->second;
}

const Result<LoadedMap>& Catalog::map(const game::GameType& game, const std::string& name,
                                      Fork& fork) {
  MapEntry& entry = maps_.at(name);
  LazyMap& own = entry.by_game.at(game.name());
  std::call_once(own.loaded, [&] {
    own.map = entry.read().and_then(
        [&](terrain::Map read) { return load_for(game, std::move(read), fork); });
  });
  return own.map;
}

}  // namespace redoubt::host
