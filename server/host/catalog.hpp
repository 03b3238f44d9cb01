// The games, maps and rules that matches can be made from, by name.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "server/game/registry.hpp"
#include "server/host/challenges.hpp"
#include "server/host/offer.hpp"

namespace redoubt::host {

// A version of a map, loaded for one game.
struct MapVersion : LoadedMap {
  std::uint64_t serial = next_map_serial();
  std::shared_ptr<const GroundImage> ground_image;
};

// Any thread may use it at any time. Readers take a snapshot, which no later change affects.
class Catalog {
 public:
  explicit Catalog(game::Registry games) : games_(std::move(games)) {}

  [[nodiscard]] const game::Registry& games() const { return games_; }
  [[nodiscard]] std::shared_ptr<const Offer> offer() const;
  // They are not part of the offer.
  [[nodiscard]] Challenges& challenges() { return challenges_; }
  [[nodiscard]] const Challenges& challenges() const { return challenges_; }

  // Replaces all that the last call gave: the bundled content and the operator's.
  void set_content(Offer content);

  // These lie over set_content(), and outlast it. Each replaces an earlier one of the same name.
  void add_map(const std::string& name, OfferedMap::Read read, MapCard card = {});
  void add_loaded_map(const LoadedMap& map, MapCard card);
  void add_map(std::shared_ptr<const OfferedMap> map);
  void add_rules(const game::GameType& game, game::Rules rules);
  // Takes back what add_map() or add_loaded_map() gave.
  void remove_map(const std::string& name);

  // Loads the current version, even for a game that it is not offered to.
  [[nodiscard]] Result<MapVersion> map(const game::GameType& game, const std::string& name,
                                       Fork& fork);
  // The versions that map() has returned or remember() was given, for as long as they are on offer
  // or in a match. The newest is first.
  [[nodiscard]] std::vector<MapVersion> live_versions(const game::GameType& game,
                                                      const std::string& name) const;
  void remember(const std::string& name, MapVersion version);

 private:
  struct Remembered {
    std::string name;
    const game::GameType* game = nullptr;
    std::weak_ptr<const game::Level> level;
    MapVersion version;  // without its level
  };

  template <class Change>
  void update(const Change& change);

  const game::Registry games_;
  Challenges challenges_;
  mutable std::mutex mutex_;
  Offer content_;
  Offer added_;
  std::shared_ptr<const Offer> offer_ = std::make_shared<const Offer>();
  std::vector<Remembered> remembered_;
};

}  // namespace redoubt::host
