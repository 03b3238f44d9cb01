#include "server/host/catalog.hpp"

#include <ranges>
#include <utility>

namespace redoubt::host {
namespace {

template <class Entry>
std::vector<std::string> names_of(const std::map<std::string, Entry>& entries) {
  const auto names = std::views::keys(entries);
  return {names.begin(), names.end()};
}

}  // namespace

Result<LoadedMap> bake_ground(terrain::Map map, Fork& fork, const defense::BakeProgress& progress) {
  return defense::bake_level(map, fork, progress).map([&](std::shared_ptr<const defense::Level> level) {
    // What the bake chose is stored, so that no later release chooses otherwise.
    map.base = level->base_marker;
    map.spawns = level->spawn_markers;
    return LoadedMap{std::move(level), std::make_shared<const store::PackedMap>(store::pack_map(map))};
  });
}

void Catalog::add_map(const std::string& name, LoadMap load, MapCard card) {
  MapEntry& entry = maps_[name];
  entry.load = std::move(load);
  entry.card = std::move(card);
}

void Catalog::add_ground(LoadedMap ground, MapCard card) {
  const std::string name = ground.level->name;
  add_map(name, {}, std::move(card));
  maps_[name].ground = std::move(ground);
}

Result<std::string> Catalog::add_rules(std::vector<defense::RulesText> texts) {
  return defense::parse_rules(texts, "rules").map([&](const defense::Rules& rules) {
    rules_[rules.name] = {std::make_shared<const defense::Rules>(rules), std::move(texts)};
    return rules.name;
  });
}

std::vector<std::string> Catalog::map_names() const { return names_of(maps_); }
std::vector<std::string> Catalog::rules_names() const { return names_of(rules_); }

std::shared_ptr<const defense::Rules> Catalog::rules(const std::string& name) const {
  const auto found = rules_.find(name);
  return found == rules_.end() ? nullptr : found->second.rules;
}

const Result<LoadedMap>& Catalog::ground(const std::string& name, Fork& fork) {
  MapEntry& entry = maps_.at(name);
  std::call_once(entry.baked, [&] {
    if (!entry.load) return;
    entry.ground =
        entry.load().and_then([&](terrain::Map map) { return bake_ground(std::move(map), fork); });
  });
  return entry.ground;
}

}  // namespace redoubt::host
