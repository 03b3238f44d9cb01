// Lists the replay files in a folder, and deletes those beyond the retention limits.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace redoubt::replay {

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

struct Retention {
  std::uint64_t max_bytes = 0;
  std::size_t max_files = 0;
  std::filesystem::file_time_type written_since;
};

using IsRecording = std::function<bool(const std::string& id)>;

// Deletes the oldest files not being recorded until the rest fit. Returns the remaining size.
std::uint64_t sweep_replays(const std::filesystem::path& folder, const Retention& retention,
                            const IsRecording& is_recording);

}  // namespace redoubt::replay
