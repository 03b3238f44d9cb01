#include "server/admin/database_file.hpp"

#include <fmt/format.h>

#include <array>
#include <tuple>

#include "server/admin/schema.hpp"
#include "server/admin/token.hpp"
#include "shared/platform/disk.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/os_differences.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;
using sql::Sqlite;

constexpr std::array kSideFiles{"-wal", "-shm", "-journal"};

fs::path with_suffix(fs::path path, const char* suffix) { return path += suffix; }

// Absolute, so that SQLite never reads it as a URI.
fs::path absolute_path(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored);
}

bool is_missing(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type() == fs::file_type::not_found;
}

// SQLite takes a file of one byte as empty too, and on opening an empty one deletes its log.
bool is_empty_file(const fs::path& path) {
  std::error_code error;
  return fs::file_size(path, error) <= 1 && !error;
}

// A server writes these only once it has opened its database.
bool was_served_from(const fs::path& folder) {
  return !is_missing(folder / kTokenFile) || !is_missing(folder / "matches");
}

Error with_remedy(Error error) {
  if (error.remedy.empty()) {
    error.remedy = fmt::format(
        "restore it from a backup, or to start with no bans or results, remove both {} and {}",
        kDatabaseFile, kDatabaseMarkerFile);
  }
  return error;
}

tl::unexpected<Error> lost(const fs::path& path, const char* how) {
  return fail(with_remedy({path.string(), fmt::format("the database is {}", how), ""}));
}

Result<> make_empty_file(const fs::path& path) {
  return platform::AppendFile::open(path).and_then([](const auto& file) { return file->sync(); });
}

void remove_side_files(const fs::path& path) {
  std::error_code ignored;
  for (const char* suffix : kSideFiles) fs::remove(with_suffix(path, suffix), ignored);
}

// Created under a temporary name, so that a crash leaves nothing that looks like a lost database.
Result<> create(const fs::path& path) {
  const fs::path draft = with_suffix(path, ".part");
  remove_side_files(draft);
  remove_side_files(path);
  // SQLite would create the file world-readable, and it holds players' addresses.
  Result<> made = make_empty_file(draft)
                      .and_then([&] { return Sqlite::open(draft.string()); })
                      .and_then([](const OwnedSqlite& sqlite) { return migrate(*sqlite); });
  std::error_code error;
  if (made) fs::rename(draft, path, error);
  if (error) made = fail(path.string(), "cannot make the file: " + error.message());
  if (made) {
    // The folder may be new too. Its parent need not be readable.
    std::ignore = platform::sync_folder(path.parent_path() / "..");
    return platform::sync_folder(path.parent_path());
  }
  fs::remove(draft, error);
  return fail(made.error().place, made.error().cause,
              "the data folder must be writable and have room for a database");
}

Result<bool> has_tables(Sqlite& sqlite) {
  return sqlite.run({"SELECT count(*) FROM sqlite_master"}).map([](const sql::Rows& rows) {
    return rows.at(0).integer(0) > 0;
  });
}

Result<OwnedSqlite> open_file(const fs::path& path, Sqlite::Sharing sharing,
                              bool must_have_tables) {
  Result<OwnedSqlite> sqlite = Sqlite::open(path.string(), sharing);
  if (!sqlite) return sqlite;
  const Result<bool> filled = has_tables(**sqlite);
  if (!filled) return fail(filled.error());
  if (!*filled && must_have_tables) return lost(path, "empty");
  if (const Result<> done = migrate(**sqlite); !done) return fail(done.error());
  try_write_ahead_log(**sqlite);
  // This first read opens the log's index, which takes room on the disk.
  if (const Result<bool> read = has_tables(**sqlite); !read) return fail(read.error());
  return sqlite;
}

// A full disk must not keep the server from starting. A connection that shares the file with no
// other keeps the log's index in memory.
Result<OwnedSqlite> open_even_on_a_full_disk(const fs::path& path, bool must_have_tables) {
  Result<OwnedSqlite> shared = open_file(path, Sqlite::Sharing::shared, must_have_tables);
  if (shared) return shared;
  Result<OwnedSqlite> alone = open_file(path, Sqlite::Sharing::exclusive, must_have_tables);
  if (!alone) return fail(with_remedy(shared.error()));
  log::warn("{}; other programs cannot read the database until the server restarts",
            shared.error().message());
  return alone;
}

}  // namespace

Result<OwnedSqlite> open_database(const fs::path& data_dir) {
  if (data_dir.empty()) {
    return Sqlite::open(Sqlite::kInMemory).and_then([](OwnedSqlite sqlite) {
      return migrate(*sqlite).map([&] { return std::move(sqlite); });
    });
  }
  const fs::path path = absolute_path(data_dir / kDatabaseFile);
  const fs::path marker = data_dir / kDatabaseMarkerFile;
  const bool is_marked = !is_missing(marker);
  const bool had_one = is_marked || was_served_from(data_dir);
  if (is_missing(path)) {
    if (is_marked) return lost(path, "missing");
    if (const Result<> made = create(path); !made) return fail(made.error());
    if (had_one) log::warn("{}: this is a new database, with no bans or results", path.string());
  }
  if (had_one && is_empty_file(path)) return lost(path, "empty");

  Result<OwnedSqlite> sqlite = open_even_on_a_full_disk(path, had_one);
  if (!sqlite) return sqlite;
  platform::drop_inherited_access(path);
  for (const char* suffix : kSideFiles) platform::drop_inherited_access(with_suffix(path, suffix));
  if (!is_marked) {
    const Result<> marked =
        make_empty_file(marker).and_then([&] { return platform::sync_folder(data_dir); });
    if (!marked) log::warn("{}", marked.error().message());
  }
  return sqlite;
}

bool has_database(const fs::path& data_dir) {
  return !is_missing(data_dir / kDatabaseFile) || !is_missing(data_dir / kDatabaseMarkerFile);
}

Result<OwnedSqlite> open_scratch_copy(const fs::path& data_dir, const fs::path& scratch) {
  const fs::path path = data_dir / kDatabaseFile;
  if (is_missing(path)) return lost(path, "missing");
  const fs::path copy = absolute_path(scratch / kDatabaseFile);
  std::error_code error;
  fs::permissions(scratch, fs::perms::owner_all, error);
  for (const char* suffix : {"", "-wal", "-journal"}) {
    if (error || is_missing(with_suffix(path, suffix))) continue;
    if (fs::copy_file(with_suffix(path, suffix), with_suffix(copy, suffix), error)) {
      fs::permissions(with_suffix(copy, suffix), fs::perms::owner_write, fs::perm_options::add,
                      error);
    }
  }
  if (!error) return open_file(copy, Sqlite::Sharing::exclusive, /*must_have_tables=*/true);
  return fail(path.string(),
              fmt::format("cannot copy it to {}: {}", scratch.string(), error.message()));
}

void mark_cluster_use(const fs::path& data_dir, bool is_in_cluster) {
  const fs::path marker = data_dir / kClusterMarkerFile;
  if (std::error_code ignored; !is_in_cluster) {
    fs::remove(marker, ignored);
  } else if (has_database(data_dir) && is_missing(marker)) {
    if (const Result<> made = make_empty_file(marker); !made)
      log::warn("{}", made.error().message());
  }
}

void try_write_ahead_log(sql::Database& sqlite) {
  std::ignore = sqlite.run({"PRAGMA journal_mode = WAL"});
}

Result<> copy_database(const fs::path& data_dir, const fs::path& copy) {
  const fs::path path = absolute_path(data_dir / kDatabaseFile);
  if (is_missing(path)) return lost(path, "missing");
  if (is_empty_file(path)) return lost(path, "empty");
  Result<OwnedSqlite> sqlite = Sqlite::open(path.string());
  if (!sqlite) return fail(sqlite.error());
  const Result<bool> filled = has_tables(**sqlite);
  if (!filled) return fail(filled.error());
  if (!*filled) return lost(path, "empty");
  if (Result<> made = make_empty_file(copy); !made) return made;
  const auto copied = (*sqlite)->run({"VACUUM INTO $1", {absolute_path(copy).string()}});
  if (copied) return {};
  return fail(path.string(),
              fmt::format("cannot copy it to {}: {}", copy.string(), copied.error().cause));
}

}  // namespace redoubt::admin
