// The replay files in a folder, and which of them must go.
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

// The id must be a match's.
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

// Deletes the oldest, but for those being recorded, until the rest fit. Returns their size.
std::uint64_t sweep_replays(const std::filesystem::path& folder, const Retention& retention,
                            const IsRecording& is_recording);

}  // namespace redoubt::replay
