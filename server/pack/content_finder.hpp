// Looks up names of maps and rules as a server would: among a data folder's files, then in its
// packs, and then among the bundled ones. It is for commands that run without a server.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/game/registry.hpp"
#include "server/pack/extracted_pack.hpp"

namespace redoubt::pack {

class ContentFinder {
 public:
  // The folder may be empty, or missing. What cannot be read in it is logged and passed over.
  explicit ContentFinder(std::filesystem::path data_dir);
  // The folder that was given must exist. With none, a map file in DIR/maps implies DIR.
  [[nodiscard]] static Result<ContentFinder> for_command(const std::string& data_dir,
                                                         const std::string& map);

  [[nodiscard]] bool has_folder() const { return !data_dir_.empty(); }

  // These two return what content::load_map() and GameType::load_rules() take. A path is valid for
  // as long as this object.
  [[nodiscard]] Result<std::string> find_map(const game::GameType& game,
                                             const std::string& name_or_path);
  [[nodiscard]] Result<std::string> find_rules(const game::GameType& game,
                                               const std::string& name_or_path);

  // The name of the map's rules, if they are this game's, or else empty. Fails if no game has them.
  [[nodiscard]] Result<std::string> rules_of(const terrain::Map& map, const game::GameType& game,
                                             const game::Registry& games);

  // These two name a pack in place of the temporary copy of its files.
  [[nodiscard]] std::string relabel(std::string text) const;
  [[nodiscard]] Error relabel(Error error) const;

 private:
  struct Entry {
    std::string name;
    std::string file;  // empty if it is bundled
    std::string pack;  // that holds the file, if any
  };
  using Entries = std::vector<Entry>;  // the first of a name wins

  // `folder` is within the data folder.
  [[nodiscard]] Entries entries_in(const std::filesystem::path& folder,
                                   const std::vector<std::string>& bundled);
  [[nodiscard]] Entries rules_entries(const game::GameType& game);
  [[nodiscard]] const Entries& packed_entries();
  [[nodiscard]] Result<std::string> find(const Entries& entries, const std::string& name_or_path,
                                         std::string_view what);

  std::filesystem::path data_dir_;
  std::optional<Entries> packed_;
  std::map<std::string, ExtractedPack> extracted_;
};

}  // namespace redoubt::pack
