// Lists and reads the replays in a folder for playback.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/replay/folder.hpp"
#include "server/replay/reader.hpp"

namespace redoubt::replay {

struct ListEntry {
  store::Origin origin;  // without the text of its rules
  Summary summary;
};

// It reads the disk, and is for one thread.
class Library {
 public:
  static constexpr std::size_t kMaxListed = 100;

  explicit Library(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Lists the replays of public matches that started, newest first.
  [[nodiscard]] std::vector<ListEntry> list();

  [[nodiscard]] bool has(const std::string& id) const;
  // Errors name the id, and never the path. The index lasts until the next call.
  [[nodiscard]] Result<std::pair<ListEntry, const ReplayIndex*>> describe(const std::string& id);
  [[nodiscard]] Result<store::Bytes> welcome(const std::string& id) const;
  // Empty if there is no such reel.
  [[nodiscard]] Result<store::Bytes> reel(const std::string& id, std::size_t number);

 private:
  struct CachedEntry {
    ReplayFile file;
    std::optional<ListEntry> card;  // nullopt if the replay is unlisted
  };

  struct Indexed {
    std::string id;
    ReplayIndex index;
  };

  template <class Read>
  auto with_reader(const std::string& id, Read read) const;
  [[nodiscard]] std::optional<ListEntry> entry_for_list(const std::string& id) const;
  [[nodiscard]] Result<const ReplayIndex*> index_of(const std::string& id, ReplayReader& reader);

  std::filesystem::path folder_;
  std::map<std::string, CachedEntry> entry_cache_;  // the files that the last list() examined
  std::list<Indexed> indexes_;                      // the last used comes first
};

}  // namespace redoubt::replay
