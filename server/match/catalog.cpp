#include "server/match/catalog.hpp"

#include <ranges>
#include <utility>

namespace redoubt::match {
namespace {

template <class Entry>
std::vector<std::string> names_of(const std::map<std::string, Entry>& entries) {
  const auto names = std::views::keys(entries);
  return {names.begin(), names.end()};
}

}  // namespace

void Catalog::add_map(const std::string& name, LoadMap load, MapCard card) {
  maps_[name] = {std::move(load), std::move(card)};
}

void Catalog::add_level(std::shared_ptr<const game::Level> level, MapCard card) {
  MapEntry& entry = maps_[level->name];
  entry = {{}, std::move(card), std::move(level)};
}

void Catalog::add_rules(game::Rules rules) {
  auto shared = std::make_shared<const game::Rules>(std::move(rules));
  rules_[shared->name] = shared;
}

std::vector<std::string> Catalog::map_names() const { return names_of(maps_); }
std::vector<std::string> Catalog::rules_names() const { return names_of(rules_); }

std::shared_ptr<const game::Rules> Catalog::rules(const std::string& name) const {
  const auto found = rules_.find(name);
  return found == rules_.end() ? nullptr : found->second;
}

Result<std::shared_ptr<const game::Level>> Catalog::level(const std::string& name, Fork& fork,
                                                          const game::BakeProgress& progress) {
  MapEntry& entry = maps_.at(name);
  if (!entry.baked) {
    entry.baked = entry.load().and_then(
        [&](terrain::Map map) { return game::bake_level(std::move(map), fork, progress); });
  }
  return *entry.baked;
}

}  // namespace redoubt::match
