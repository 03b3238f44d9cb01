// The maps and rules that are on offer at one moment.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/game/game.hpp"
#include "server/store/packed_map.hpp"

namespace redoubt::host {

// A map's own picture of its ground, as it was when the map was read.
struct GroundImage {
  std::string source;
  Result<std::string> bytes;
};

// What is known of a map without a bake.
struct MapCard {
  std::string description;
  std::string preview_png;
  std::string rules;                                // that it names, if any
  std::shared_ptr<const GroundImage> ground_image;  // null if it has none
};

// A map loaded for one game, with the packed copy that is stored with its matches.
struct LoadedMap {
  std::shared_ptr<const game::Level> level;
  std::shared_ptr<const store::PackedMap> packed;
};

[[nodiscard]] Result<LoadedMap> load_for(const game::GameType& game, terrain::Map map, Fork& fork,
                                         const game::LoadProgress& progress = {});

// A number that no other version of any map has in this process.
[[nodiscard]] std::uint64_t next_map_serial();

// One version of a map. Any thread may use it.
class OfferedMap {
 public:
  using Read = std::function<Result<terrain::Map>()>;
  // The games that it is not offered to, by name, and why.
  using Refusals = std::map<std::string_view, std::string>;

  OfferedMap(std::string name, Read read, MapCard card, Refusals refusals = {});
  OfferedMap(const LoadedMap& map, MapCard card, Refusals refusals = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t serial() const { return serial_; }
  [[nodiscard]] const MapCard& card() const { return card_; }
  [[nodiscard]] const Refusals& refusals() const { return refusals_; }
  [[nodiscard]] bool is_for(const game::GameType& game) const {
    return !refusals_.contains(game.name());
  }
  // Loads the map for that game on the first call, and caches the result, even an error.
  [[nodiscard]] const Result<LoadedMap>& load(const game::GameType& game, Fork& fork) const;

 private:
  struct LazyMap {
    std::once_flag loaded;
    Result<LoadedMap> map;
  };

  std::string name_;
  std::uint64_t serial_ = next_map_serial();
  Read read_;
  MapCard card_;
  Refusals refusals_;
  mutable std::mutex mutex_;
  mutable std::map<std::string_view, LazyMap> by_game_;
};

// Something that the operator should know about one of their files.
struct ContentNote {
  bool is_warning = false;  // otherwise it is an error, and the file as it is now is not in use
  std::string file;
  std::string message;

  auto operator<=>(const ContentNote&) const = default;
};

// Each game has rules of its own, and is offered every map that it has not refused.
struct Offer {
  using RulesKey = std::pair<std::string_view, std::string>;  // the game and the name

  std::map<std::string, std::shared_ptr<const OfferedMap>> maps;
  std::map<RulesKey, std::shared_ptr<const game::Rules>> rules;
  std::vector<ContentNote> notes;  // errors first

  [[nodiscard]] std::vector<std::string> map_names(const game::GameType& game) const;
  [[nodiscard]] std::vector<std::string> rules_names(const game::GameType& game) const;

  // These return null if there is none.
  [[nodiscard]] std::shared_ptr<const OfferedMap> find_map(const std::string& name) const;
  [[nodiscard]] std::shared_ptr<const OfferedMap> find_map(const game::GameType& game,
                                                           const std::string& name) const;
  [[nodiscard]] std::shared_ptr<const game::Rules> find_rules(const game::GameType& game,
                                                              const std::string& name) const;

  // The name of the game's rules that the map names, in any letter case, or else empty.
  [[nodiscard]] std::string rules_of(const OfferedMap& map, const game::GameType& game) const;
  // Fails if the map names rules that no game has.
  [[nodiscard]] Result<> check_rules_of(const OfferedMap& map) const;
};

}  // namespace redoubt::host
