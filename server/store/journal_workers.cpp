#include "server/store/journal_workers.hpp"

#include <algorithm>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <utility>

#include "server/store/journal.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::store {
namespace {

// These threads mostly block on I/O, and file systems batch concurrent syncs.
constexpr std::size_t kWritingThreads = 8;

class JournalThreads final : public JournalWorkers {
 public:
  // Encoding a large checkpoint would otherwise take a core from the ticks for several of them.
  JournalThreads() { boost::asio::post(checkpoints_, platform::lower_thread_priority); }

  ~JournalThreads() override {
    writes_.join();
    checkpoints_.join();
  }

  void post_write(Job job) override { boost::asio::post(writes_, std::move(job)); }
  void post_checkpoint(Job job) override { boost::asio::post(checkpoints_, std::move(job)); }

 private:
  boost::asio::thread_pool writes_{kWritingThreads};
  boost::asio::thread_pool checkpoints_{1};
};

}  // namespace

JournalHealth JournalWorkers::health(Clock::time_point now) const {
  JournalHealth health{.write_errors = write_errors_, .checkpoints_written = checkpoints_written_};
  const std::scoped_lock lock(mutex_);
  for (const Journal* journal : journals_) {
    health.failing_matches += journal->is_failing() ? 1 : 0;
    health.lag = std::max(health.lag, now - journal->unsynced_since().value_or(now));
  }
  return health;
}

std::unique_ptr<JournalWorkers> start_journal_threads() {
  return std::make_unique<JournalThreads>();
}

}  // namespace redoubt::store
