#include "server/admin/database.hpp"

#include <chrono>
#include <future>
#include <utility>

#include "server/admin/database_file.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::admin {
namespace {

constexpr std::chrono::seconds kLongestFlush{5};

}  // namespace

Database::Database(std::unique_ptr<sql::Database> store, StoreKind kind)
    : store_(std::move(store)), kind_(kind) {}

Database::~Database() {
  jobs_.post([this] {
    save();
    if (unsaved_.empty()) return;
    log::error("{}: {} changes were never saved", store_->place(), unsaved_.size());
  });
}

void Database::write(Change change, std::function<void(bool saved)> done) {
  jobs_.post([this, change = std::move(change), done = std::move(done)]() mutable {
    if (unsaved_.size() == kMaxUnsavedChanges) unsaved_.pop_front();
    unsaved_.push_back(std::move(change));
    const bool is_committed = save();
    if (done) done(is_committed && is_durable());
  });
}

void Database::use(std::function<void(sql::Database& store)> job) {
  jobs_.post([this, job = std::move(job)] { job(*store_); });
}

void Database::retry() {
  if (unsaved_count_ == 0 || is_retry_queued_.exchange(true)) return;
  jobs_.post([this] {
    save();
    is_retry_queued_ = false;
  });
}

bool Database::flush() {
  const auto saved = std::make_shared<std::promise<bool>>();
  std::future<bool> answer = saved->get_future();
  jobs_.post([this, saved] {
    save();
    saved->set_value(unsaved_.empty());
  });
  return answer.wait_for(kLongestFlush) == std::future_status::ready && answer.get();
}

// Logs an outage only when writes start failing, and when they recover.
bool Database::save() {
  const bool was_failing = unsaved_count_ > 0;
  if (kind_ == StoreKind::file && !unsaved_.empty()) try_write_ahead_log(*store_);
  Result<> saved;
  for (; !unsaved_.empty(); unsaved_.pop_front()) {
    saved = store_->commit(unsaved_.front());
    if (saved) continue;
    if (!sql::is_bad_data(saved.error())) {
      if (!was_failing) log::error("{}; changes wait in memory", saved.error().message());
      break;
    }
    log::warn("{}: {}; that change is dropped", saved.error().place, saved.error().cause);
  }
  unsaved_count_ = unsaved_.size();
  if (was_failing && unsaved_.empty()) log::info("{} is up to date again", store_->place());
  return saved.has_value();
}

}  // namespace redoubt::admin
