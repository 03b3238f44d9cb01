#include "server/admin/backup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "server/admin/database_file.hpp"
#include "server/admin/tar_writer.hpp"
#include "server/admin/token.hpp"
#include "shared/core/secret.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;
using platform::InputFile;
using OpenFiles = std::vector<std::unique_ptr<InputFile>>;

constexpr const char* kMatches = "matches";
constexpr const char* kCommitLog = "commit-log";
// Replays are copied after matches, because recovery can truncate a replay to match its journal but
// cannot extend it.
constexpr std::array kCopiedAsTheyAre{"replays",  "set-aside",        "maps", "rules", "modes",
                                      kTokenFile, kDatabaseMarkerFile};
constexpr int kMaxFolderDepth = 16;
constexpr int kMaxTriesAtAMatch = 1000;

// Follows symlinks. Skips drafts, and anything that is not a file or folder.
struct Listing {
  std::map<fs::path, std::uintmax_t> file_sizes;
  std::set<fs::path> folders;

  bool operator==(const Listing&) const = default;

  [[nodiscard]] Result<> add(const fs::path& path) {
    if (path.extension() == ".part") return {};
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status)) folders.insert(path);
    if (fs::is_regular_file(status)) file_sizes[path] = fs::file_size(path, error);
    if (!error || error == std::errc::no_such_file_or_directory) return {};
    return fail(path.string(), "cannot read it: " + error.message());
  }
};

// A folder that is not there is empty.
Result<Listing> list(const fs::path& folder) {
  Listing listing;
  std::error_code error;
  for (fs::directory_iterator next(folder, error), end; !error && next != end;
       next.increment(error)) {
    if (const Result<> added = listing.add(next->path()); !added) return fail(added.error());
  }
  if (!error) return listing;
  if (error == std::errc::no_such_file_or_directory) return Listing{};
  return fail(folder.string(), "cannot read the folder: " + error.message());
}

// A match still being created has no journal or checkpoint, and has not been acknowledged.
bool holds_a_match(const Listing& listing) {
  return std::ranges::any_of(listing.file_sizes, [](const auto& file) {
    return file.first.extension() == ".journal" || file.first.extension() == ".checkpoint";
  });
}

class FolderCopier {
 public:
  FolderCopier(fs::path data_dir, TarWriter& tar) : data_dir_(std::move(data_dir)), tar_(tar) {}

  // Returns the number of matches.
  Result<std::uint64_t> copy_matches() {
    // First, since a server that is starting moves the log's contents into the journals.
    const Result<> log_copied =
        list(data_dir_ / kCommitLog).and_then([&](const Listing& log) { return copy_all(log, 1); });
    if (!log_copied) return fail(log_copied.error());
    const Result<Listing> all = list(data_dir_ / kMatches);
    if (!all) return fail(all.error());
    std::uint64_t count = 0;
    for (const fs::path& folder : all->folders) {
      const Result<OpenFiles> files = open_match(folder);
      if (!files) return fail(files.error());
      for (const std::unique_ptr<InputFile>& file : *files) {
        if (const Result<> copied = copy(*file); !copied) return fail(copied.error());
        if (file->path().parent_path() != folder) copied_terrains_.insert(file->path());
      }
      if (!files->empty()) ++count;
    }
    return count;
  }

  Result<> copy_the_rest() {
    Listing top;
    for (const char* name : kCopiedAsTheyAre) {
      if (Result<> added = top.add(data_dir_ / name); !added) return added;
    }
    return copy_all(top, 0);
  }

 private:
  Result<> copy(InputFile& file) {
    return tar_.add(file.path().lexically_relative(data_dir_).generic_string(), file);
  }

  // Skips files that are removed before they are copied.
  Result<> copy_all(const Listing& listing, int depth) {  // NOLINT(misc-no-recursion): bounded
    for (const auto& [path, size] : listing.file_sizes) {
      const auto file = InputFile::open(path);
      if (!file) return fail(file.error());
      if (!*file) continue;
      if (Result<> copied = copy(**file); !copied) return copied;
    }
    for (const fs::path& folder : listing.folders) {
      if (depth == kMaxFolderDepth) {
        return fail(folder.string(), fmt::format("folders are nested over {} deep", depth),
                    "look for a link that leads in a circle");
      }
      const Result<Listing> inner = list(folder);
      if (!inner) return fail(inner.error());
      if (Result<> copied = copy_all(*inner, depth + 1); !copied) return copied;
    }
    return {};
  }

  // A match's files appear or are replaced whole, and only journals grow. So if their names and
  // sizes are the same before and after they are opened, those sizes all held at one instant, and
  // the copy is what a crash then would have left. A journal that is cut back after a failed write
  // fails the backup. An open file can be read even if the server removes it. Map files are opened
  // within that time too, since a restart removes those that no match uses.
  Result<OpenFiles> open_match(const fs::path& folder) {
    for (int tries = 0; tries < kMaxTriesAtAMatch; ++tries) {
      const Result<std::vector<fs::path>> terrains = terrains_to_copy();
      if (!terrains) return fail(terrains.error());
      const Result<Listing> before = list(folder);
      if (!before) return fail(before.error());
      if (!holds_a_match(*before)) return OpenFiles{};

      std::vector<fs::path> paths = *terrains;
      for (const auto& [path, size] : before->file_sizes) paths.push_back(path);
      OpenFiles files;
      for (const fs::path& path : paths) {
        auto file = InputFile::open(path);
        if (!file) return fail(file.error());
        if (*file) files.push_back(std::move(*file));
      }
      if (files.size() == paths.size() && list(folder) == *before &&
          terrains_to_copy() == *terrains) {
        return files;
      }
    }
    return fail(folder.string(), "the match's files never stopped changing", "try again");
  }

  [[nodiscard]] Result<std::vector<fs::path>> terrains_to_copy() const {
    return list(data_dir_ / kMatches).map([&](const Listing& listing) {
      std::vector<fs::path> paths;
      for (const auto& [path, size] : listing.file_sizes) {
        if (!copied_terrains_.contains(path)) paths.push_back(path);
      }
      return paths;
    });
  }

  fs::path data_dir_;
  TarWriter& tar_;
  std::set<fs::path> copied_terrains_;
};

// A file beside the backup, which is removed unless it has been renamed.
struct Draft {
  explicit Draft(fs::path file)
      : path(std::move(file += fmt::format(".{}.part", make_token().substr(0, 8)))) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  fs::path path;
};

Result<> check_destination(const fs::path& data_dir, const fs::path& file) {
  std::error_code error;
  if (!file.has_filename() || (fs::exists(file, error) && !fs::is_regular_file(file, error)))
    return fail(file.string(), "this is not a plain file", "name a file, such as backup.tar");
  const fs::path within = fs::weakly_canonical(fs::absolute(file, error), error)
                              .lexically_relative(fs::canonical(data_dir, error));
  const std::string top = within.empty() ? "" : within.begin()->string();
  if (top == kMatches || top == kCommitLog || top == "lock" || top.starts_with(kDatabaseFile) ||
      std::ranges::count(kCopiedAsTheyAre, top) > 0) {
    return fail(file.string(), "this is among the server's own files",
                "put the backup outside the data folder");
  }
  return {};
}

// So that files unpacked by root belong to the server's user again.
Result<TarWriter::Owner> owner_of_database(const fs::path& data_dir) {
  const auto file = InputFile::open(data_dir / kDatabaseFile);
  if (!file) return fail(file.error());
  if (*file) return TarWriter::Owner{(*file)->attributes().user, (*file)->attributes().group};
  return fail(
      data_dir.string(), fmt::format("there is no {} here", kDatabaseFile),
      fmt::format("give the server's data folder with --data-dir, or {}", kClusterBackupRemedy));
}

Result<> add_database(TarWriter& tar, const fs::path& data_dir, const fs::path& beside) {
  const Draft copy(beside);
  return copy_database(data_dir, copy.path)
      .and_then([&] { return InputFile::open(copy.path); })
      .and_then([&](const std::unique_ptr<InputFile>& file) -> Result<> {
        if (!file) return fail(copy.path.string(), "another program removed the file");
        return tar.add(kDatabaseFile, *file);
      });
}

// The database is copied last, so that it has the result of any match that ended during the backup.
Result<BackupSummary> write_archive(const fs::path& data_dir, TarWriter::Owner owner,
                                    const fs::path& draft, const fs::path& file) {
  const auto archive = platform::AppendFile::open(draft);
  if (!archive) return fail(archive.error());
  TarWriter tar(**archive, owner);
  FolderCopier copier(data_dir, tar);
  const Result<std::uint64_t> matches = copier.copy_matches();
  if (!matches) return fail(matches.error());
  return copier.copy_the_rest()
      .and_then([&] { return add_database(tar, data_dir, file); })
      .and_then([&] { return tar.finish(); })
      .map([&] { return BackupSummary{*matches, tar.files(), tar.bytes()}; });
}

}  // namespace

Result<BackupSummary> back_up(const fs::path& data_dir, const fs::path& file) {
  if (std::error_code ignored; fs::exists(data_dir / kClusterMarkerFile, ignored)) {
    return fail(data_dir.string(), "a cluster's server uses this folder, and keeps no data in it",
                fmt::format("{}, or remove {} to archive what a single server left here",
                            kClusterBackupRemedy, kClusterMarkerFile));
  }
  const Result<TarWriter::Owner> owner = owner_of_database(data_dir);
  if (!owner) return fail(owner.error());
  if (const Result<> fit = check_destination(data_dir, file); !fit) return fail(fit.error());

  const Draft draft(file);
  Result<BackupSummary> summary = write_archive(data_dir, *owner, draft.path, file);
  if (!summary) return summary;
  std::error_code error;
  fs::rename(draft.path, file, error);
  if (error) return fail(file.string(), "cannot replace the file: " + error.message());
  return platform::sync_folder(file.has_parent_path() ? file.parent_path() : ".").map([&] {
    return *summary;
  });
}

}  // namespace redoubt::admin
