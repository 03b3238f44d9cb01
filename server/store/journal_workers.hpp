// What the journals of one server share: the threads that write for them, their group commit,
// and their health.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "server/store/storage.hpp"
#include "shared/core/histogram.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::store {

class Journal;

struct JournalHealth {
  std::size_t failing_matches = 0;  // whose commands cannot be made durable
  std::uint64_t write_errors = 0;
  std::uint64_t checkpoints_written = 0;
  Clock::duration lag{};        // the age of the oldest entry that waits for its sync
  NanosecondHistogram commits;  // how long each took to write and sync
};

// Any thread may call it. It outlives the journals.
class JournalWorkers {
 public:
  using Job = std::function<void()>;

  explicit JournalWorkers(Storage& storage) : storage_(storage) {}
  JournalWorkers(const JournalWorkers&) = delete;
  JournalWorkers& operator=(const JournalWorkers&) = delete;
  virtual ~JournalWorkers() = default;

  // Write jobs each serve one journal, and may run concurrently.
  virtual void post_write(Job job) = 0;
  // There is one commit job at a time. It serves every journal that is waiting when it runs.
  virtual void post_commit(Job job) = 0;
  // Checkpoint jobs run one at a time, in order, and never delay a write.
  virtual void post_checkpoint(Job job) = 0;

  [[nodiscard]] Storage& storage() { return storage_; }
  [[nodiscard]] JournalHealth health(Clock::time_point now) const;

 private:
  friend class Journal;

  void join_next_commit(std::shared_ptr<Journal> journal);
  void commit();

  Storage& storage_;
  mutable std::mutex mutex_;
  std::set<const Journal*> journals_;
  NanosecondHistogram commits_;
  std::atomic<std::uint64_t> write_errors_ = 0;
  std::atomic<std::uint64_t> checkpoints_written_ = 0;

  std::mutex group_mutex_;  // taken inside a journal's lock, where mutex_ is taken outside
  std::vector<std::shared_ptr<Journal>> group_;
  bool is_commit_posted_ = false;
};

// Destroying it waits for all jobs, and for those that they post.
[[nodiscard]] std::unique_ptr<JournalWorkers> start_journal_threads(Storage& storage);

}  // namespace redoubt::store
