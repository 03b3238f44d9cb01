#include "server/store/journal_workers.hpp"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <thread>
#include <utility>

#include "server/store/journal.hpp"
#include "shared/core/guarded.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::store {
namespace {

class JournalThreads final : public JournalWorkers {
 public:
  explicit JournalThreads(Storage& storage)
      : JournalWorkers(storage), writes_(storage.tuning().writing_threads) {
    // Encoding a large checkpoint would otherwise take a core from the ticks for several of them.
    boost::asio::post(checkpoints_, platform::lower_thread_priority);
    boost::asio::post(checkpoints_, [] { platform::name_thread("checkpoints"); });
    boost::asio::post(commits_, [] { platform::name_thread("commits"); });
  }

  ~JournalThreads() override {
    writes_.join();
    commits_.join();
    checkpoints_.join();
    storage().close();
  }

  void post_write(Job job) override { boost::asio::post(writes_, std::move(job)); }
  void post_checkpoint(Job job) override { boost::asio::post(checkpoints_, std::move(job)); }

  // The job may post a write, so the writing threads must outlast it.
  void post_commit(Job job) override {
    boost::asio::post(commits_,
                      [this, job = std::move(job), work = boost::asio::make_work_guard(writes_)] {
                        std::this_thread::sleep_until(next_commit_);
                        next_commit_ = Clock::now() + storage().tuning().least_commit_period;
                        job();
                      });
  }

 private:
  Clock::time_point next_commit_;
  boost::asio::thread_pool writes_;
  boost::asio::thread_pool commits_{1};
  boost::asio::thread_pool checkpoints_{1};
};

}  // namespace

void JournalWorkers::join_next_commit(std::shared_ptr<Journal> journal) {
  const std::scoped_lock lock(group_mutex_);
  group_.push_back(std::move(journal));
  if (!std::exchange(is_commit_posted_, true)) post_commit([this] { commit(); });
}

void JournalWorkers::commit() {
  std::unique_lock lock(group_mutex_);
  std::vector<std::shared_ptr<Journal>> group = std::exchange(group_, {});
  lock.unlock();

  const Clock::time_point start = Clock::now();
  std::erase_if(group, [](const auto& journal) { return !journal->begin_commit(); });
  const Result<RefusedMatches> refused = guarded([&] { return storage_.commit(); });
  if (!group.empty()) {
    const std::scoped_lock counting(mutex_);
    commits_.add(std::chrono::nanoseconds(Clock::now() - start).count());
  }
  for (const std::shared_ptr<Journal>& journal : group) {
    journal->end_commit(refused && !refused->contains(journal->store().match_id()));
  }

  lock.lock();
  is_commit_posted_ = !group_.empty();
  if (is_commit_posted_) post_commit([this] { commit(); });
  lock.unlock();
}

JournalHealth JournalWorkers::health(Clock::time_point now) const {
  JournalHealth health{.write_errors = write_errors_, .checkpoints_written = checkpoints_written_};
  const std::scoped_lock lock(mutex_);
  health.commits = commits_;
  for (const Journal* journal : journals_) {
    health.failing_matches += journal->is_failing() ? 1 : 0;
    health.lag = std::max(health.lag, now - journal->unsynced_since().value_or(now));
  }
  return health;
}

std::unique_ptr<JournalWorkers> start_journal_threads(Storage& storage) {
  return std::make_unique<JournalThreads>(storage);
}

}  // namespace redoubt::store
