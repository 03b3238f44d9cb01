#include "server/store/match_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "server/store/compression.hpp"
#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

namespace fs = std::filesystem;
using Children = std::vector<FileSystem::Child>;

constexpr Format kOriginFormat{"match origin", "RDOR", 2};
constexpr Format kMapFormat{"stored map", "RDMP", 2};
constexpr Format kCheckpointFormat{"checkpoint", "RDCK", 3};
constexpr std::size_t kLargeStateBytes = std::size_t{1} << 20U;
constexpr const char* kEarlierCrashMark = "crashed-before";

fs::path map_path(const fs::path& data_dir, std::uint64_t digest) {
  return data_dir / "matches" / fmt::format("{:016x}.terrain", digest);
}

Bytes file_of(const Format& format, ByteView record) {
  Bytes file = file_header(format);
  append_record(file, record);
  return file;
}

// Nothing can be recovered without the origin, so the file holds it twice over.
Bytes origin_file(const Origin& origin) {
  const Bytes once = file_of(kOriginFormat, pack_origin(origin));
  Bytes twice = once;
  twice.insert(twice.end(), once.begin(), once.end());
  return twice;
}

Result<std::vector<Bytes>> first_records(ByteView file, const Format& format, std::size_t count,
                                         const std::string& place) {
  if (auto version = read_file_header(file, format, place); !version) return fail(version.error());
  const RecordScan scan = scan_records(file);
  if (scan.records.size() < count ||
      scan.damaged_at.value_or(SIZE_MAX) < scan.records[count - 1].end) {
    return fail(place, "the file is damaged or cut short");
  }
  std::vector<Bytes> records;
  for (const RecordScan::Record& record : std::span(scan.records).first(count)) {
    records.emplace_back(record.payload.begin(), record.payload.end());
  }
  return records;
}

Result<std::vector<Bytes>> read_records(FileSystem& files, const fs::path& path,
                                        const Format& format, std::size_t count) {
  return files.read(path).and_then(
      [&](const Bytes& file) { return first_records(file, format, count, path.string()); });
}

Result<Origin> read_origin_file(FileSystem& files, const fs::path& path) {
  const Result<Bytes> file = files.read(path);
  if (!file) return fail(file.error());
  const auto unpack = [&](ByteView copy) {
    return first_records(copy, kOriginFormat, 1, path.string()).and_then([&](const auto& records) {
      return unpack_origin(records.front(), path.string());
    });
  };
  const Result<Origin> first = unpack(*file);
  const Result<Origin> second = unpack(ByteView(*file).subspan(file->size() / 2));
  return first || !second ? first : second;
}

Result<> write_unless_same(FileSystem& files, const fs::path& path, const Bytes& bytes,
                           const fs::path& draft = {}) {
  const Result<Bytes> found = files.read(path);
  return found && *found == bytes ? Result<>() : write_atomically(files, path, bytes, draft);
}

Children children_of(FileSystem& files, const fs::path& folder) {
  return files.list(folder).value_or(Children{});
}

void remove_drafts(FileSystem& files, const Children& children) {
  for (const FileSystem::Child& child : children) {
    if (child.path.extension() == kDraftExtension) std::ignore = files.remove(child.path);
  }
}

// Set-aside matches keep their maps. If any origin is unreadable, no map is removed.
void remove_unused_maps(FileSystem& files, const fs::path& data_dir, const Children& stored) {
  Result<Children> users = files.list(data_dir / "set-aside");
  if (!users) return;
  users->insert(users->end(), stored.begin(), stored.end());
  std::set<fs::path> used;
  for (const FileSystem::Child& user : *users) {
    if (!user.is_folder || !files.exists(user.path / "origin")) continue;
    const Result<Origin> origin = read_origin_file(files, user.path / "origin");
    if (!origin) return;
    used.insert(map_path(data_dir, origin->map_digest));
  }
  // Sync first, or a power cut could restore a removed match without its map.
  if (!files.sync_folder(data_dir / "matches")) return;
  for (const FileSystem::Child& child : stored) {
    if (child.path.extension() != ".terrain" || used.contains(child.path)) continue;
    std::ignore = files.remove(child.path);
  }
}

}  // namespace

MatchFolder::MatchFolder(Path data_dir, std::string match_id, FileSystem& files)
    : files_(&files),
      data_dir_(std::move(data_dir)),
      match_id_(std::move(match_id)),
      path_(data_dir_ / "matches" / match_id_) {}

fs::path MatchFolder::journal_path(Tick start) const {
  return path_ / fmt::format("{:010}.journal", start);
}
fs::path MatchFolder::checkpoint_path(Tick tick) const {
  return path_ / fmt::format("{:010}.checkpoint", tick);
}
fs::path MatchFolder::draft_path() const { return Path(path_) += kDraftExtension; }

Result<MatchFolder::Contents> MatchFolder::contents() const {
  return files_->list(path_).map([&](const Children& children) {
    Contents found;
    for (const FileSystem::Child& child : children) {
      found.bytes += child.bytes;
      const auto tick = static_cast<Tick>(parse_integer(child.path.stem().string()).value_or(0));
      if (child.path == journal_path(tick)) found.journals.push_back(tick);
      if (child.path == checkpoint_path(tick)) found.checkpoints.push_back(tick);
    }
    std::ranges::sort(found.journals);
    std::ranges::sort(found.checkpoints);
    return found;
  });
}

Result<> MatchFolder::create(const Origin& origin, ByteView first_journal) const {
  const Path draft = draft_path();
  return files_->make_folder(draft)
      .and_then([&] { return write_synced(*files_, draft / "origin", origin_file(origin)); })
      .and_then(
          [&] { return write_synced(*files_, draft / journal_path(0).filename(), first_journal); })
      .and_then([&] { return files_->sync_folder(draft); })
      .and_then([&] { return files_->rename(draft, path_); });
}

Result<> MatchFolder::sync_name() const {
  return files_->sync_folder(path_.parent_path()).and_then([&] {
    return files_->sync_folder(data_dir_);
  });
}

Result<> MatchFolder::store_origin(const Origin& origin) const {
  return write_unless_same(*files_, path_ / "origin", origin_file(origin));
}

// Two matches may store one map at once, so each has a draft of its own.
Result<> MatchFolder::store_map(const PackedMap& map) const {
  return files_->make_folder(path_.parent_path()).and_then([&] {
    return write_unless_same(*files_, map_path(data_dir_, map.digest),
                             file_of(kMapFormat, map.bytes),
                             (Path(path_) += ".terrain") += kDraftExtension);
  });
}

Result<Origin> MatchFolder::read_origin() const {
  const Path path = path_ / "origin";
  Result<Origin> origin = read_origin_file(*files_, path);
  if (!origin || origin->match_id == match_id_) return origin;
  return fail(path.string(), "this is the origin of match " + origin->match_id,
              "give the folder that name");
}

Result<PackedMap> MatchFolder::read_map(std::uint64_t digest) const {
  return read_records(*files_, map_path(data_dir_, digest), kMapFormat, 1)
      .map([&](std::vector<Bytes> records) {
        return PackedMap{std::move(records.front()), digest};
      });
}

Result<> MatchFolder::write_checkpoint(const Save& save, CheckpointBuffers& buffers) const {
  Bytes& file = buffers.file;
  const Bytes header = file_header(kCheckpointFormat);
  file.assign(header.begin(), header.end());
  append_entry(file, save.head);
  buffers.state.clear();
  save.encode_state(buffers.state);
  const bool is_large = buffers.state.size() >= kLargeStateBytes;
  if (is_large) {
    append_record_in_place(file, [&](Bytes& out) { compress_in_background(buffers.state, out); });
  } else {
    append_record(file, compress(buffers.state));
  }
  const Result<> written = write_atomically(*files_, checkpoint_path(save.head.tick), file);
  if (!is_large) buffers = {};
  return written;
}

Result<Checkpoint> MatchFolder::read_checkpoint(Tick tick) const {
  const std::string place = checkpoint_path(tick).string();
  const auto records = read_records(*files_, checkpoint_path(tick), kCheckpointFormat, 2);
  if (!records) return fail(records.error());
  std::optional<Entry> head = unpack_entry(records->front());
  std::optional<Bytes> plain = decompress(records->back(), kMaxRecordBytes);
  if (!head || !plain) return fail(place, "the file is damaged");
  if (head->tick != tick) return fail(place, "it is of another tick than its name");
  return Checkpoint{std::move(*head), std::move(*plain)};
}

void MatchFolder::prune(Tick before) const {
  const Contents found = contents().value_or(Contents{});
  for (const Tick tick : found.checkpoints) {
    if (tick < before) std::ignore = files_->remove(checkpoint_path(tick));
  }
  for (const Tick start : found.journals) {
    if (start < before) std::ignore = files_->remove(journal_path(start));
  }
}

int MatchFolder::count_crashes() const {
  const Path earlier = path_ / kEarlierCrashMark;
  if (!files_->exists(crash_mark_path())) {
    std::ignore = files_->remove(earlier);
    return 0;
  }
  if (files_->exists(earlier)) return 2;
  std::ignore = files_->rename(crash_mark_path(), earlier);
  return 1;
}

Result<fs::path> MatchFolder::unused_place_aside() const {
  const Path aside = data_dir_ / "set-aside";
  Path place = aside / match_id_;
  for (int n = 2; files_->exists(place); ++n) place = aside / fmt::format("{}-{}", match_id_, n);
  return files_->make_folder(aside)
      .and_then([&] { return files_->sync_folder(data_dir_); })
      .map([&] { return place; });
}

Result<fs::path> MatchFolder::set_aside() const {
  return unused_place_aside().and_then([&](const Path& place) {
    return files_->rename(path_, place)
        .and_then([&] { return files_->sync_folder(place.parent_path()); })
        .and_then([&] { return files_->sync_folder(path_.parent_path()); })
        .map([&] {
          // Clear the mark, so that recovery is retried if the operator moves the folder back.
          std::ignore = files_->remove(place / crash_mark_path().filename());
          return place;
        });
  });
}

Result<fs::path> MatchFolder::keep_copies(const std::vector<Path>& originals) const {
  return unused_place_aside().and_then([&](const Path& place) {
    Result<> kept = files_->make_folder(place).and_then(
        [&] { return files_->sync_folder(place.parent_path()); });
    for (const Path& original : originals) {
      kept = kept.and_then([&] { return files_->read(original); }).and_then([&](const Bytes& file) {
        return write_atomically(*files_, place / original.filename(), file);
      });
    }
    return kept.map([&] { return place; });
  });
}

// It is renamed first, so that a crash half-way leaves nothing that looks like a match.
Result<> MatchFolder::remove() const {
  if (!files_->exists(path_)) return files_->remove(draft_path());
  const Result<> gone = files_->rename(path_, draft_path())
                            .or_else([&](const Error&) { return files_->remove(path_); })
                            .and_then([&] { return files_->sync_folder(path_.parent_path()); });
  return gone.map([&] { std::ignore = files_->remove(draft_path()); });
}

Result<std::vector<MatchFolder>> find_stored_matches(const fs::path& data_dir, FileSystem& files) {
  return files.list(data_dir / "matches").map([&](const Children& stored) {
    remove_drafts(files, stored);
    remove_unused_maps(files, data_dir, stored);
    std::vector<MatchFolder> folders;
    for (const FileSystem::Child& child : stored) {
      const std::string name = child.path.filename().string();
      if (!child.is_folder || !is_match_id(name)) continue;
      remove_drafts(files, children_of(files, child.path));
      folders.emplace_back(data_dir, name, files);
    }
    return folders;
  });
}

}  // namespace redoubt::store
