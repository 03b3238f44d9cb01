// The maps and rules that matches can be made from, by name.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/game/level.hpp"
#include "server/game/rules.hpp"

namespace redoubt::match {

// What a lobby shows of a map.
struct MapCard {
  std::string description;
  std::string preview_png;
};

// Fill it before the server starts. From then on one thread at a time may call level(), and any
// thread the const methods.
class Catalog {
 public:
  using LoadMap = std::function<Result<terrain::Map>()>;

  // A name that is taken passes to the newcomer.
  void add_map(const std::string& name, LoadMap load, MapCard card = {});
  void add_level(std::shared_ptr<const game::Level> level, MapCard card);
  void add_rules(game::Rules rules);

  [[nodiscard]] std::vector<std::string> map_names() const;
  [[nodiscard]] std::vector<std::string> rules_names() const;
  [[nodiscard]] bool has_map(const std::string& name) const { return maps_.contains(name); }
  // The map must be registered.
  [[nodiscard]] const MapCard& card(const std::string& name) const { return maps_.at(name).card; }
  // Null if there are none of that name.
  [[nodiscard]] std::shared_ptr<const game::Rules> rules(const std::string& name) const;

  // Loads and bakes a registered map on the first call, and gives that outcome ever after.
  [[nodiscard]] Result<std::shared_ptr<const game::Level>> level(
      const std::string& name, Fork& fork, const game::BakeProgress& progress = {});

 private:
  struct MapEntry {
    LoadMap load;
    MapCard card;
    std::optional<Result<std::shared_ptr<const game::Level>>> baked;
  };

  std::map<std::string, MapEntry> maps_;
  std::map<std::string, std::shared_ptr<const game::Rules>> rules_;
};

}  // namespace redoubt::match
