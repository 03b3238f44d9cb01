// A single server's replays: one file for each, in one folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/replay/replay_store.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::replay {

// Within the data folder.
inline constexpr const char* kReplayFolder = "replays";

struct ReplayFile {
  std::string id;
  std::uint64_t bytes = 0;
  std::filesystem::file_time_type written;

  bool operator==(const ReplayFile&) const = default;
};

// `id` must be a valid match id.
[[nodiscard]] std::filesystem::path replay_path(const std::filesystem::path& folder,
                                                std::string_view id);
// The last written comes first. Files that are not named like a replay are left out.
[[nodiscard]] std::vector<ReplayFile> list_replay_files(const std::filesystem::path& folder);

// A replay is being recorded while it is claimed. Files are not synced.
class FolderStore final : public ReplayStore {
 public:
  // The folder is made when there is something to put in it.
  explicit FolderStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] StoreResult<> claim(const std::string& id, Fence fence) override;
  [[nodiscard]] StoreResult<> rewind(const ReplayWrite& write) override;
  [[nodiscard]] std::vector<StoreResult<>> append(
      std::span<const ReplayWrite* const> writes) override;
  void release(const std::string& id, Fence fence, bool has_stopped) override;
  [[nodiscard]] StoreResult<StoreUsage> sweep(const Retention& retention) override;
  [[nodiscard]] StoreResult<std::unique_ptr<StoredReplay>> read(const std::string& id) override;
  [[nodiscard]] StoreResult<Ids> find_stored(const Ids& ids) override;
  [[nodiscard]] StoreResult<std::vector<ListEntry>> list() override;

 private:
  struct Claim {
    Fence fence;
    std::unique_ptr<platform::AppendFile> file;  // null before the first write
  };

  struct CachedEntry {
    ReplayFile file;
    std::optional<ListEntry> entry;  // nullopt if the replay is unlisted
  };

  [[nodiscard]] StoreResult<> write_file(const ReplayWrite& write, bool truncates);
  [[nodiscard]] bool is_claimed(const std::string& id) const;
  [[nodiscard]] std::optional<ListEntry> entry_for_list(const std::string& id) const;

  const std::filesystem::path folder_;
  // Changing `claims_` takes both, in this order, so that a reader never waits for a write.
  std::mutex writing_;
  mutable std::mutex claims_mutex_;
  std::map<std::string, Claim> claims_;
  std::mutex listing_;
  std::map<std::string, CachedEntry> entry_cache_;  // the files that the last list() examined
};

}  // namespace redoubt::replay
