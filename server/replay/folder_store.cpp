#include "server/replay/folder_store.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>
#include <utility>

namespace redoubt::replay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".rdr";
// The list considers only this many of the most recently written files.
constexpr std::size_t kMaxFilesConsidered = 1000;

class ReplayInFile final : public StoredReplay {
 public:
  ReplayInFile(Facts facts, const fs::path& path)
      : StoredReplay(std::move(facts)), stream_(path, std::ios::binary) {}

 private:
  [[nodiscard]] std::istream& stream() override { return stream_; }
  [[nodiscard]] std::optional<Error> interruption() const override { return std::nullopt; }

  std::ifstream stream_;
};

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

StoreResult<> FolderStore::claim(const std::string& id, Fence fence) {
  const std::scoped_lock writing(writing_);
  const std::scoped_lock lock(claims_mutex_);
  Claim& held = claims_[id];
  if (held.fence > fence) return superseded_replay(id);
  held = {fence};
  return {};
}

StoreResult<> FolderStore::rewind(const ReplayWrite& write) {
  return write_file(write, /*truncates=*/true);
}

std::vector<StoreResult<>> FolderStore::append(std::span<const ReplayWrite* const> writes) {
  std::vector<StoreResult<>> results;
  results.reserve(writes.size());
  for (const ReplayWrite* write : writes)
    results.push_back(write_file(*write, /*truncates=*/false));
  return results;
}

StoreResult<> FolderStore::write_file(const ReplayWrite& write, bool truncates) {
  const std::scoped_lock writing(writing_);
  const auto held = claims_.find(write.id());
  if (held == claims_.end() || held->second.fence != write.fence) {
    return superseded_replay(write.id());
  }
  std::unique_ptr<platform::AppendFile>& file = held->second.file;
  const fs::path path = replay_path(folder_, write.id());
  std::error_code ignored;  // opening shows a missing folder, and a torn end is readable too
  Result<> written;
  if (!file || truncates) {
    fs::create_directories(folder_, ignored);
    written = platform::AppendFile::open(path, write.position).map([&](auto opened) {
      file = std::move(opened);
    });
  }
  if (written) written = file->append(write.bytes);
  if (written) return {};

  if (write.position == 0) {
    fs::remove(path, ignored);
  } else {
    fs::resize_file(path, write.position, ignored);
  }
  return store_error(StoreError::Kind::failed, written.error());
}

void FolderStore::release(const std::string& id, Fence fence, bool /*has_stopped*/) {
  const std::scoped_lock writing(writing_);
  const auto held = claims_.find(id);
  if (held == claims_.end() || held->second.fence != fence) return;
  held->second.file.reset();
  const std::scoped_lock lock(claims_mutex_);
  claims_.erase(held);
}

StoreResult<StoreUsage> FolderStore::sweep(const Retention& retention) {
  const std::scoped_lock writing(writing_);
  const fs::file_time_type written_since = fs::file_time_type::clock::now() - retention.max_age;
  std::vector<ReplayFile> files = list_replay_files(folder_);
  std::ranges::stable_partition(files, [&](const ReplayFile& file) {
    return file.written >= written_since && retention.kept_longest.contains(file.id);
  });
  std::size_t count = files.size();
  std::uint64_t bytes = 0;
  for (const ReplayFile& file : files) bytes += file.bytes;

  for (std::size_t i = files.size(); i > 0; --i) {
    const ReplayFile& oldest = files[i - 1];
    const bool fits = bytes <= retention.max_bytes && count <= retention.max_replays;
    if (fits && oldest.written >= written_since) break;
    std::error_code error;
    if (is_claimed(oldest.id) || !fs::remove(replay_path(folder_, oldest.id), error)) continue;
    bytes -= oldest.bytes;
    --count;
  }
  return StoreUsage{bytes};
}

StoreResult<std::unique_ptr<StoredReplay>> FolderStore::read(const std::string& id) {
  const bool is_recording = is_claimed(id);  // first, or the last chunks could be missed
  const fs::path path = replay_path(folder_, id);
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return missing_replay(id);
  const std::uint64_t bytes = fs::file_size(path, absent);
  if (absent) return missing_replay(id);
  return std::make_unique<ReplayInFile>(StoredReplay::Facts{bytes, is_recording}, path);
}

StoreResult<Ids> FolderStore::find_stored(const Ids& ids) {
  Ids stored;
  for (const std::string& id : ids) {
    std::error_code absent;
    if (fs::is_regular_file(replay_path(folder_, id), absent)) stored.insert(id);
  }
  return stored;
}

StoreResult<std::vector<ListEntry>> FolderStore::list() {
  const std::scoped_lock listing(listing_);
  std::vector<ReplayFile> files = list_replay_files(folder_);
  files.resize(std::min(files.size(), kMaxFilesConsidered));
  std::map<std::string, CachedEntry> known = std::exchange(entry_cache_, {});
  std::vector<ListEntry> entries;
  for (const ReplayFile& file : files) {
    CachedEntry& cached = entry_cache_[file.id] = std::move(known[file.id]);
    if (cached.file != file) cached = {file, entry_for_list(file.id)};
    if (cached.entry) entries.emplace_back(*cached.entry).is_recording = is_claimed(file.id);
  }
  std::ranges::stable_sort(entries, std::greater(),
                           [](const ListEntry& entry) { return entry.origin.opened_unix_s; });
  entries.resize(std::min(entries.size(), kMaxListed));
  return entries;
}

bool FolderStore::is_claimed(const std::string& id) const {
  const std::scoped_lock lock(claims_mutex_);
  return claims_.contains(id);
}

std::optional<ListEntry> FolderStore::entry_for_list(const std::string& id) const {
  std::ifstream stream(replay_path(folder_, id), std::ios::binary);
  Result<ReplayReader> reader = ReplayReader::open(stream, "replay " + id);
  Result<Summary> summary = reader.and_then(&ReplayReader::summary);
  if (!summary) return std::nullopt;
  ListEntry entry(id, reader->origin(), std::move(*summary));
  return entry.is_listed() ? std::optional(std::move(entry)) : std::nullopt;
}

}  // namespace redoubt::replay
