#include "server/host/offer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <ranges>

#include "shared/core/text.hpp"

namespace redoubt::host {

Result<LoadedMap> load_for(const game::GameType& game, terrain::Map map, Fork& fork,
                           const game::LoadProgress& progress) {
  Result<std::shared_ptr<const game::Level>> level = game.load_level(map, fork, progress);
  if (!level) return fail(level.error());
  if (const auto& encoded = (*level)->encoded_map(); !encoded) return fail(encoded.error());
  return LoadedMap{std::move(*level),
                   std::make_shared<const store::PackedMap>(store::pack_map(map))};
}

std::uint64_t next_map_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

OfferedMap::OfferedMap(std::string name, Read read, MapCard card, Refusals refusals)
    : name_(std::move(name)),
      read_(std::move(read)),
      card_(std::move(card)),
      refusals_(std::move(refusals)) {}

// The other games read the packed copy, since the map's files may have changed by then.
OfferedMap::OfferedMap(const LoadedMap& map, MapCard card, Refusals refusals)
    : name_(map.level->map().name),
      read_([this, packed = map.packed] { return store::unpack_map(packed->bytes, name_); }),
      card_(std::move(card)),
      refusals_(std::move(refusals)) {
  LazyMap& own = by_game_[map.level->type().name()];
  std::call_once(own.loaded, [&] { own.map = map; });
}

const Result<LoadedMap>& OfferedMap::load(const game::GameType& game, Fork& fork) const {
  std::unique_lock lock(mutex_);
  LazyMap& own = by_game_[game.name()];
  lock.unlock();
  std::call_once(own.loaded, [&] {
    own.map =
        read_().and_then([&](terrain::Map read) { return load_for(game, std::move(read), fork); });
  });
  return own.map;
}

std::vector<std::string> Offer::map_names(const game::GameType& game) const {
  std::vector<std::string> names;
  for (const auto& [name, map] : maps) {
    if (map->is_for(game)) names.push_back(name);
  }
  return names;
}

std::vector<std::string> Offer::rules_names(const game::GameType& game) const {
  std::vector<std::string> names;
  for (const auto& [owner, name] : std::views::keys(rules)) {
    if (owner == game.name()) names.push_back(name);
  }
  return names;
}

std::shared_ptr<const OfferedMap> Offer::find_map(const std::string& name) const {
  const auto found = maps.find(name);
  return found == maps.end() ? nullptr : found->second;
}

std::shared_ptr<const OfferedMap> Offer::find_map(const game::GameType& game,
                                                  const std::string& name) const {
  std::shared_ptr<const OfferedMap> map = find_map(name);
  return map && map->is_for(game) ? map : nullptr;
}

std::shared_ptr<const game::Rules> Offer::find_rules(const game::GameType& game,
                                                     const std::string& name) const {
  const auto found = rules.find({game.name(), name});
  return found == rules.end() ? nullptr : found->second;
}

std::string Offer::rules_of(const OfferedMap& map, const game::GameType& game) const {
  const std::string& named = map.card().rules;
  if (named.empty() || find_rules(game, named)) return named;
  const std::vector<std::string> names = rules_names(game);
  const auto found = std::ranges::find(names, lower_case(named), lower_case);
  return found == names.end() ? "" : *found;
}

Result<> Offer::check_rules_of(const OfferedMap& map) const {
  const std::string& named = map.card().rules;
  if (named.empty()) return {};
  std::vector<std::string> names;
  for (const RulesKey& key : std::views::keys(rules)) names.push_back(key.second);
  if (std::ranges::count(names, lower_case(named), lower_case) > 0) return {};
  return fail({},
              fmt::format("the map {} names the rules {}, which are not on offer",
                          quote(map.name()), quote(named)),
              suggest(named, names));
}

}  // namespace redoubt::host
