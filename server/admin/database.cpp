#include "server/admin/database.hpp"

#include <chrono>
#include <future>
#include <memory>
#include <utility>

#include "shared/platform/log.hpp"

namespace redoubt::admin {

Database::Database(Sqlite sqlite)
    : sqlite_(std::move(sqlite)), is_on_disk_(sqlite_.path() != Sqlite::kInMemory) {}

Database::~Database() {
  jobs_.post([this] {
    save();
    if (unsaved_.empty()) return;
    log::error("{}: {} changes were never saved", sqlite_.path(), unsaved_.size());
  });
}

void Database::write(Change change, std::function<void(bool saved)> done) {
  jobs_.post([this, change = std::move(change), done = std::move(done)]() mutable {
    if (unsaved_.size() == kMaxUnsavedChanges) unsaved_.pop_front();
    unsaved_.push_back(std::move(change));
    save();
    if (done) done(is_on_disk_ && unsaved_.empty());
  });
}

void Database::read(std::function<void(Sqlite& sqlite)> reader) {
  jobs_.post([this, reader = std::move(reader)] { reader(sqlite_); });
}

void Database::retry() {
  if (unsaved_count_ > 0) jobs_.post([this] { save(); });
}

bool Database::flush() {
  const auto saved = std::make_shared<std::promise<bool>>();
  std::future<bool> answer = saved->get_future();
  jobs_.post([this, saved] {
    save();
    saved->set_value(unsaved_.empty());
  });
  return answer.wait_for(std::chrono::seconds(5)) == std::future_status::ready && answer.get();
}

// Logs only when writes start failing, and when they recover.
void Database::save() {
  const bool was_failing = unsaved_count_ > 0;
  if (is_on_disk_ && !unsaved_.empty()) try_write_ahead_log(sqlite_);
  for (; !unsaved_.empty(); unsaved_.pop_front()) {
    const Result<> saved = sqlite_.commit(unsaved_.front());
    if (saved) continue;
    if (!was_failing) log::error("{}; changes wait in memory", saved.error().message());
    break;
  }
  unsaved_count_ = unsaved_.size();
  if (was_failing && unsaved_.empty()) log::info("{} is up to date again", sqlite_.path());
}

}  // namespace redoubt::admin
