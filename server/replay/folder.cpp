#include "server/replay/folder.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "server/store/origin.hpp"

namespace redoubt::replay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".rdr";

}  // namespace

fs::path replay_path(const fs::path& folder, std::string_view id) {
  return (folder / id) += kExtension;
}

std::vector<ReplayFile> list_replay_files(const fs::path& folder) {
  std::vector<ReplayFile> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::string id = entry->path().stem().string();
    if (entry->path().extension() != kExtension || !store::is_match_id(id)) continue;
    std::error_code no_size;  // as for a folder, or a file that has just gone
    std::error_code no_time;
    ReplayFile file{std::move(id), entry->file_size(no_size), entry->last_write_time(no_time)};
    if (!no_size && !no_time) files.push_back(std::move(file));
  }
  std::ranges::sort(files, std::greater(),
                    [](const ReplayFile& file) { return std::tie(file.written, file.id); });
  return files;
}

std::uint64_t sweep_replays(const fs::path& folder, const Retention& retention,
                            const IsRecording& is_recording) {
  const std::vector<ReplayFile> files = list_replay_files(folder);
  std::size_t count = files.size();
  std::uint64_t bytes = 0;
  for (const ReplayFile& file : files) bytes += file.bytes;

  for (std::size_t i = files.size(); i > 0; --i) {
    const ReplayFile& oldest = files[i - 1];
    const bool fits = bytes <= retention.max_bytes && count <= retention.max_files;
    if (fits && oldest.written >= retention.written_since) break;
    std::error_code error;
    if (is_recording(oldest.id) || !fs::remove(replay_path(folder, oldest.id), error)) continue;
    bytes -= oldest.bytes;
    --count;
  }
  return bytes;
}

}  // namespace redoubt::replay
