#include "server/host/catalog.hpp"

#include <algorithm>

#include "shared/core/text.hpp"

namespace redoubt::host {

template <class Change>
void Catalog::update(const Change& change) {
  std::shared_ptr<const Offer> previous;  // so that its maps are freed outside the lock
  const std::scoped_lock lock(mutex_);
  change();
  Offer next = added_;
  next.maps.insert(content_.maps.begin(), content_.maps.end());
  next.rules.insert(content_.rules.begin(), content_.rules.end());
  next.notes = content_.notes;
  previous = std::exchange(offer_, std::make_shared<const Offer>(std::move(next)));
}

std::shared_ptr<const Offer> Catalog::offer() const {
  const std::scoped_lock lock(mutex_);
  return offer_;
}

void Catalog::set_content(Offer content) {
  update([&] { content_ = std::move(content); });
}

void Catalog::add_map(const std::string& name, OfferedMap::Read read, MapCard card) {
  add_map(std::make_shared<const OfferedMap>(name, std::move(read), std::move(card)));
}

void Catalog::add_loaded_map(const LoadedMap& map, MapCard card) {
  add_map(std::make_shared<const OfferedMap>(map, std::move(card)));
}

void Catalog::add_map(std::shared_ptr<const OfferedMap> map) {
  update([&] { added_.maps[map->name()] = map; });
}

void Catalog::add_rules(const game::GameType& game, game::Rules rules) {
  const Offer::RulesKey key{game.name(), rules.texts.front().name};
  update([&] { added_.rules[key] = std::make_shared<const game::Rules>(std::move(rules)); });
}

void Catalog::remove_map(const std::string& name) {
  update([&] { added_.maps.erase(name); });
}

Result<MapVersion> Catalog::map(const game::GameType& game, const std::string& name, Fork& fork) {
  const std::shared_ptr<const OfferedMap> offered = offer()->find_map(name);
  if (!offered) return fail({}, "no map is named " + quote(name));
  return offered->load(game, fork).map([&](const LoadedMap& loaded) {
    MapVersion version{loaded, offered->serial(), offered->card().ground_image};
    remember(name, version);
    return version;
  });
}

std::vector<MapVersion> Catalog::live_versions(const game::GameType& game,
                                               const std::string& name) const {
  std::vector<MapVersion> versions;
  const std::scoped_lock lock(mutex_);
  for (const Remembered& each : remembered_) {
    if (each.game != &game || each.name != name) continue;
    MapVersion version = each.version;
    version.level = each.level.lock();
    if (version.level) versions.insert(versions.begin(), std::move(version));
  }
  return versions;
}

void Catalog::remember(const std::string& name, MapVersion version) {
  const std::shared_ptr<const game::Level> level = std::exchange(version.level, nullptr);
  const std::scoped_lock lock(mutex_);
  std::erase_if(remembered_, [&](const Remembered& each) {
    return each.level.expired() ||
           (each.game == &level->type() && each.version.serial == version.serial);
  });
  remembered_.push_back({name, &level->type(), level, std::move(version)});
}

}  // namespace redoubt::host
