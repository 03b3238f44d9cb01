#include "server/store/match_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::store {
namespace {

namespace fs = std::filesystem;
using Children = std::vector<FileSystem::Child>;

constexpr const char* kEarlierCrashMark = "crashed-before";

fs::path map_path(const fs::path& data_dir, std::uint64_t digest) {
  return data_dir / "matches" / Part::map(digest).name();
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
    const Result<Origin> origin = files.read(user.path / "origin").and_then([](const Bytes& file) {
      return read_origin_file(file, "");
    });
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

fs::path MatchFolder::path_of(Part part) const {
  return part.kind == Part::Kind::map ? map_path(data_dir_, part.number) : path_ / part.name();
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
    return write_unless_same(*files_, map_path(data_dir_, map.digest), map_file(map),
                             (Path(path_) += ".terrain") += kDraftExtension);
  });
}

Result<> MatchFolder::write_checkpoint(Tick tick, const Bytes& file, Tick keep_from) const {
  return write_atomically(*files_, checkpoint_path(tick), file).map([&] { prune(keep_from); });
}

// On a full disk a copy may fail, leaving a rename as the only way to preserve a file.
void MatchFolder::discard(std::span<const Part> parts, bool preserves) const {
  for (const Part part : parts) {
    const Path path = path_of(part);
    std::ignore =
        preserves ? files_->rename(path, Path(path) += ".unusable") : files_->remove(path);
  }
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

Result<std::string> MatchFolder::set_aside() const {
  return unused_place_aside().and_then([&](const Path& place) {
    return files_->rename(path_, place)
        .and_then([&] { return files_->sync_folder(place.parent_path()); })
        .and_then([&] { return files_->sync_folder(path_.parent_path()); })
        .map([&] {
          // Clear the mark, so that recovery is retried if the operator moves the folder back.
          std::ignore = files_->remove(place / crash_mark_path().filename());
          return place.string();
        });
  });
}

Result<std::string> MatchFolder::keep_copies(std::span<const Part> parts) const {
  return unused_place_aside().and_then([&](const Path& place) {
    Result<> kept = files_->make_folder(place).and_then(
        [&] { return files_->sync_folder(place.parent_path()); });
    for (const Part part : parts) {
      kept = kept.and_then([&] { return read(part); }).and_then([&](const Bytes& file) {
        return write_atomically(*files_, place / part.name(), file);
      });
    }
    return kept.map([&] { return place.string(); });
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
