// The database over a file layer that knows what has been synced, which is all that a power cut
// is sure to leave.
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <map>
#include <nlohmann/json.hpp>

#include "server/admin/database_file.hpp"
#include "server/admin/records.hpp"
#include "tests/support/scratch_folder.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;

// While one lives, it is SQLite's default VFS, and passes every call on to the real one.
class SyncedImage {
 public:
  explicit SyncedImage(std::string database) : files_{{"redoubt.db", std::move(database)}} {
    current() = this;
    vfs_.zName = "synced image";
    vfs_.xOpen = open;
    vfs_.xDelete = remove;
    sqlite3_vfs_register(&vfs_, 1);
  }
  SyncedImage(const SyncedImage&) = delete;
  SyncedImage& operator=(const SyncedImage&) = delete;
  ~SyncedImage() {
    sqlite3_vfs_unregister(&vfs_);
    sqlite3_vfs_register(real_, 1);
  }

  // Each file's bytes at its last sync, by name.
  [[nodiscard]] const std::map<std::string, std::string>& files() const { return files_; }

 private:
  struct OpenFile {
    std::string name;
    const sqlite3_io_methods* real = nullptr;
    sqlite3_io_methods methods{};
  };

  static SyncedImage*& current() {
    static SyncedImage* image = nullptr;
    return image;
  }

  static int open(sqlite3_vfs* /*vfs*/, const char* path, sqlite3_file* file, int flags, int* out) {
    SyncedImage& image = *current();
    const int status = image.real_->xOpen(image.real_, path, file, flags, out);
    if (status != SQLITE_OK || path == nullptr) return status;
    OpenFile& opened = image.open_[file];
    opened = {fs::path(path).filename().string(), file->pMethods, *file->pMethods};
    opened.methods.xSync = sync;
    file->pMethods = &opened.methods;
    return status;
  }

  static int sync(sqlite3_file* file, int flags) {
    const OpenFile& opened = current()->open_.at(file);
    sqlite3_int64 size = 0;
    EXPECT_EQ(opened.real->xFileSize(file, &size), SQLITE_OK);
    std::string& bytes = current()->files_[opened.name];
    bytes.resize(size);
    for (sqlite3_int64 at = 0; at < size; at += 4096) {
      const auto count = static_cast<int>(std::min<sqlite3_int64>(4096, size - at));
      EXPECT_EQ(opened.real->xRead(file, &bytes[at], count, at), SQLITE_OK);
    }
    return opened.real->xSync(file, flags);
  }

  static int remove(sqlite3_vfs* /*vfs*/, const char* path, int sync_folder) {
    SyncedImage& image = *current();
    if (sync_folder != 0) image.files_.erase(fs::path(path).filename().string());
    return image.real_->xDelete(image.real_, path, sync_folder);
  }

  sqlite3_vfs* real_ = sqlite3_vfs_find(nullptr);
  sqlite3_vfs vfs_ = *real_;
  std::map<sqlite3_file*, OpenFile> open_;
  std::map<std::string, std::string> files_;
};

std::size_t audit_entries_in(sql::Sqlite& sqlite) {
  return read_audit_log(sqlite, {1000, INT64_MAX}).value().size();
}

TEST(PowerCut, KeepsEveryCommit) {
  const ScratchFolder folder;
  ASSERT_TRUE(open_database(folder.path()));
  std::vector<std::map<std::string, std::string>> after_each_commit;
  {
    const SyncedImage image(folder.read("redoubt.db"));
    const OwnedSqlite sqlite = open_database(folder.path()).value();
    const OwnedSqlite reader = sql::Sqlite::open(folder.path("redoubt.db")).value();
    for (int commit = 0; commit < 6; ++commit) {
      // From here on a reader keeps the commits from being copied out of the log.
      if (commit == 3) {
        ASSERT_TRUE(reader->run({"BEGIN"}));
        EXPECT_EQ(audit_entries_in(*reader), 3);
      }
      if (sqlite->commit(Change{add_audit_entry({})})) after_each_commit.push_back(image.files());
    }
  }
  EXPECT_EQ(after_each_commit.size(), 6);
  for (std::size_t commits = 0; const auto& files : after_each_commit) {
    const ScratchFolder left;
    for (const auto& [name, bytes] : files) left.write(name, bytes);
    const OwnedSqlite sqlite = open_database(left.path()).value();
    EXPECT_EQ(audit_entries_in(*sqlite), ++commits);
  }
}

}  // namespace
}  // namespace redoubt::admin
