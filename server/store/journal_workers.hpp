// What the journals of one server share: the threads that write for them, and their health.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>

#include "shared/platform/clock.hpp"

namespace redoubt::store {

class Journal;

struct JournalHealth {
  std::size_t failing_matches = 0;  // whose commands cannot be made durable
  std::uint64_t write_errors = 0;
  std::uint64_t checkpoints_written = 0;
  Clock::duration lag{};  // the age of the oldest entry that waits for its sync
};

// Any thread may call it. It outlives the journals.
class JournalWorkers {
 public:
  using Job = std::function<void()>;

  JournalWorkers() = default;
  JournalWorkers(const JournalWorkers&) = delete;
  JournalWorkers& operator=(const JournalWorkers&) = delete;
  virtual ~JournalWorkers() = default;

  // Write jobs may run concurrently.
  virtual void post_write(Job job) = 0;
  // Checkpoint jobs run one at a time, in order, and never delay a write.
  virtual void post_checkpoint(Job job) = 0;

  [[nodiscard]] JournalHealth health(Clock::time_point now) const;

 private:
  friend class Journal;

  mutable std::mutex mutex_;
  std::set<const Journal*> journals_;
  std::atomic<std::uint64_t> write_errors_ = 0;
  std::atomic<std::uint64_t> checkpoints_written_ = 0;
};

// Destroying it waits for all jobs, and for those that they post.
[[nodiscard]] std::unique_ptr<JournalWorkers> start_journal_threads();

}  // namespace redoubt::store
