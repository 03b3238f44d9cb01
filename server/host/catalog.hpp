// The maps and rules that matches can be made from, by name.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/games/defense/level/level.hpp"
#include "server/games/defense/rules_file.hpp"
#include "server/store/packed_map.hpp"

namespace redoubt::host {

// What a lobby shows of a map.
struct MapCard {
  std::string description;
  std::string preview_png;
};

// A map as matches play on it, and as it is stored with them.
struct LoadedMap {
  std::shared_ptr<const defense::Level> level;
  std::shared_ptr<const store::PackedMap> packed;
};

[[nodiscard]] Result<LoadedMap> bake_ground(terrain::Map map, Fork& fork,
                                         const defense::BakeProgress& progress = {});

// Fill it before the server starts. From then on any thread may use it.
class Catalog {
 public:
  using LoadMap = std::function<Result<terrain::Map>()>;

  // A name that is taken passes to the newcomer.
  void add_map(const std::string& name, LoadMap load, MapCard card = {});
  void add_ground(LoadedMap ground, MapCard card);
  // Returns their name.
  Result<std::string> add_rules(std::vector<defense::RulesText> texts);

  [[nodiscard]] std::vector<std::string> map_names() const;
  [[nodiscard]] std::vector<std::string> rules_names() const;
  [[nodiscard]] bool has_map(const std::string& name) const { return maps_.contains(name); }
  // Null if there are none of that name.
  [[nodiscard]] std::shared_ptr<const defense::Rules> rules(const std::string& name) const;

  // These take only registered names.
  [[nodiscard]] const MapCard& card(const std::string& name) const { return maps_.at(name).card; }
  [[nodiscard]] const std::vector<defense::RulesText>& rules_texts(const std::string& name) const {
    return rules_.at(name).texts;
  }
  // Loads and bakes the map on the first call, and gives that outcome ever after.
  [[nodiscard]] const Result<LoadedMap>& ground(const std::string& name, Fork& fork);

 private:
  struct MapEntry {
    LoadMap load;  // empty if it came baked
    MapCard card;
    Result<LoadedMap> ground;
    std::once_flag baked;
  };
  struct RulesEntry {
    std::shared_ptr<const defense::Rules> rules;
    std::vector<defense::RulesText> texts;
  };

  std::map<std::string, MapEntry> maps_;
  std::map<std::string, RulesEntry> rules_;
};

}  // namespace redoubt::host
