#include "server/admin/database.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "server/admin/schema.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::admin {
namespace {

namespace fs = std::filesystem;

Result<Sqlite> open_up_to_date(const std::string& path) {
  Result<Sqlite> sqlite = Sqlite::open(path);
  if (!sqlite) return sqlite;
  if (const Result<> done = migrate(*sqlite); !done) return fail(done.error());
  return sqlite;
}

}  // namespace

Result<Sqlite> open_database(const fs::path& data_dir) {
  if (data_dir.empty()) return open_up_to_date(Sqlite::kInMemory);
  std::error_code error;
  const fs::path path = fs::absolute(data_dir / "redoubt.db", error);  // so never read as a URI
  if (fs::exists(path, error) && !fs::is_empty(path, error)) {
    return open_up_to_date(path.string()).map_error([](Error refusal) {
      if (refusal.remedy.empty()) refusal.remedy = "restore it from a backup, or move it away";
      return refusal;
    });
  }

  // SQLite would let everyone read the file, and it holds players' addresses.
  Result<> made = platform::AppendFile::open(path).map([](const auto& /*file*/) {});
  Result<Sqlite> sqlite = made.and_then([&] { return open_up_to_date(path.string()); });
  if (sqlite) return sqlite;
  spdlog::error("{}; results, bans and the audit log will be lost when the server stops",
                sqlite.error().message());
  return open_up_to_date(Sqlite::kInMemory);
}

Database::Database(Sqlite sqlite)
    : sqlite_(std::move(sqlite)), is_on_disk_(sqlite_.path() != Sqlite::kInMemory) {}

Database::~Database() {
  errands_.send([this] {
    save();
    if (unsaved_.empty()) return;
    spdlog::error("{}: {} changes were never saved", sqlite_.path(), unsaved_.size());
  });
}

void Database::write(Change change, std::function<void(bool saved)> done) {
  errands_.send([this, change = std::move(change), done = std::move(done)]() mutable {
    if (unsaved_.size() == kMaxUnsavedChanges) unsaved_.pop_front();
    unsaved_.push_back(std::move(change));
    save();
    if (done) done(is_on_disk_ && unsaved_.empty());
  });
}

void Database::read(std::function<void(Sqlite& sqlite)> reader) {
  errands_.send([this, reader = std::move(reader)] { reader(sqlite_); });
}

void Database::retry() {
  if (unsaved_count_ > 0) errands_.send([this] { save(); });
}

// Logs only when the disk begins to refuse, and when it stops.
void Database::save() {
  const bool was_failing = unsaved_count_ > 0;
  for (; !unsaved_.empty(); unsaved_.pop_front()) {
    const Result<> saved = sqlite_.commit(unsaved_.front());
    if (saved) continue;
    if (!was_failing) spdlog::error("{}; changes wait in memory", saved.error().message());
    break;
  }
  unsaved_count_ = unsaved_.size();
  if (was_failing && unsaved_.empty()) spdlog::info("{} is up to date again", sqlite_.path());
}

}  // namespace redoubt::admin
