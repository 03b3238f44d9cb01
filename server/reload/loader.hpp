// Reads and validates the operator's rules, maps and packs.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "server/game/registry.hpp"
#include "server/pack/extracted_pack.hpp"
#include "server/reload/footprint.hpp"
#include "server/reload/retry.hpp"

namespace redoubt::reload {

// Draws the preview. The card has no ground image.
[[nodiscard]] Result<host::MapCard> card_of(const terrain::Map& map);
// The same, with the base and spawns that the bake chose if the file named none, and no rules.
[[nodiscard]] Result<host::MapCard> card_of(const stream::MapInfo& info);

[[nodiscard]] Result<Content> load_rules(const game::GameType& game,
                                         const std::string& name_or_path);

// One thread at a time uses it. A map is baked at once, for the first game that accepts it, unless
// one with the same name and files is still in memory.
class Loader {
 public:
  explicit Loader(const game::Registry& games, Footprint limit = kMaxFootprintOfAllPacks)
      : games_(games), limit_(limit) {}

  [[nodiscard]] Result<Content> load_map(const std::string& name_or_path, Fork& fork);
  // All of it must be good. It must fit in the limit with the other packs that are still in memory,
  // except the last one from the same `place`, which also names the bytes in errors.
  [[nodiscard]] LoadAttempt load_pack(std::string_view bytes, const std::string& place, Fork& fork,
                                      const std::stop_token& stop = {});

 private:
  using SharedMap = std::shared_ptr<const host::OfferedMap>;
  // Rewrites the paths in a message.
  using Relabel = std::function<std::string(std::string text)>;

  struct LoadedPack {
    std::weak_ptr<const game::Rules> rules;  // they go when the pack does
    Footprint footprint;
  };

  [[nodiscard]] Result<> check_has_room(Footprint footprint, const std::string& place);
  [[nodiscard]] Result<Content> load_files(const game::GameType& game, const pack::ModePack& mode,
                                           const pack::ExtractedPack& files, Fork& fork,
                                           const std::stop_token& stop);
  [[nodiscard]] Result<SharedMap> find_or_bake(const std::string& name_or_path,
                                               const Relabel& relabel, Fork& fork);

  const game::Registry& games_;
  const Footprint limit_;
  std::map<std::string, LoadedPack> packs_;                             // by place
  std::map<std::string, std::weak_ptr<const host::OfferedMap>> baked_;  // by digest of their files
};

}  // namespace redoubt::reload
