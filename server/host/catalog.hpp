// The games, maps and rules that matches can be made from, by name.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/game/registry.hpp"
#include "server/store/packed_map.hpp"

namespace redoubt::host {

// A map's description and preview, as the lobby shows them.
struct MapCard {
  std::string description;
  std::string preview_png;
};

// A map loaded for one game, with the packed copy that is stored with its matches.
struct LoadedMap {
  std::shared_ptr<const game::Level> level;
  std::shared_ptr<const store::PackedMap> packed;
};

[[nodiscard]] Result<LoadedMap> load_for(const game::GameType& game, terrain::Map map, Fork& fork,
                                         const game::LoadProgress& progress = {});

// Fill it before the server starts. From then on any thread may use it. Each game has rules of its
// own, and is offered every map that has not been withheld from it.
class Catalog {
 public:
  using ReadMap = std::function<Result<terrain::Map>()>;

  explicit Catalog(game::Registry games) : games_(std::move(games)) {}

  // Each replaces an earlier one of the same name.
  void add_map(const std::string& name, ReadMap read, MapCard card = {});
  void add_loaded_map(const LoadedMap& map, MapCard card);
  void add_rules(const game::GameType& game, game::Rules rules);
  void withhold_map(const std::string& name, const game::GameType& game);

  [[nodiscard]] const game::Registry& games() const { return games_; }
  [[nodiscard]] std::vector<std::string> map_names(const game::GameType& game) const;
  [[nodiscard]] std::vector<std::string> rules_names(const game::GameType& game) const;
  [[nodiscard]] bool has_map(const std::string& name) const { return maps_.contains(name); }
  [[nodiscard]] bool offers_map(const game::GameType& game, const std::string& name) const;
  // Returns null if the game has no rules of that name.
  [[nodiscard]] const game::Rules* rules(const game::GameType& game, const std::string& name) const;

  // These take only registered names.
  [[nodiscard]] const MapCard& card(const std::string& name) const { return maps_.at(name).card; }
  // Loads the map for that game on the first call, and caches the result, even an error.
  [[nodiscard]] const Result<LoadedMap>& map(const game::GameType& game, const std::string& name,
                                             Fork& fork);

 private:
  struct LazyMap {
    std::once_flag loaded;
    Result<LoadedMap> map;
    bool is_withheld = false;
  };
  struct MapEntry {
    ReadMap read;
    MapCard card;
    std::map<std::string_view, LazyMap> by_game;
  };

  game::Registry games_;
  std::map<std::string, MapEntry> maps_;
  std::map<std::pair<std::string_view, std::string>, game::Rules> rules_;  // by game and name
};

}  // namespace redoubt::host
