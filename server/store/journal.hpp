// Queues a match's entries and checkpoints for storage, and says when they are durable. Most
// become durable in a group commit, together with those of other matches.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "server/store/journal_workers.hpp"

namespace redoubt::store {

// Entries that fail to write stay in memory, and are retried this often.
inline constexpr std::chrono::seconds kJournalRetryPeriod{1};
// A journal that relies on the commit log for this long is synced, so that the log can be trimmed.
inline constexpr std::chrono::seconds kLongestOnCommitLog{60};
// Beyond this backlog, entries are dropped until a checkpoint can replace them.
inline constexpr std::size_t kMaxJournalBacklogBytes = std::size_t{4} << 20U;

// Any thread may call it, and no call waits for storage.
class Journal : public std::enable_shared_from_this<Journal> {
 public:
  // It must not call the journal.
  using Done = std::function<void(bool durable)>;

  Journal(JournalWorkers& workers, std::shared_ptr<const MatchStore> store,
          const game::GameType& game, Clock::time_point now);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  // Call one of these two first. A recovered match appends to the last journal file it read.
  void begin(const Origin& origin, std::shared_ptr<const PackedMap> map,
             const RosterState& roster_state);
  void resume(JournalStart start, Tick checkpoint, std::vector<game::PlacedEntity> renumbered);

  void append(const Entry& entry);
  // Calls back with true once everything appended so far is durable, or with false if a write fails
  // or `patience` runs out. Callbacks with equal patience run in order.
  void when_durable(Clock::duration patience, Done done);
  // Later entries go into a new file. Older files stay until two newer checkpoints exist.
  void checkpoint(Save save);
  // Call this every tick period, since it is the journal's only clock.
  void poll(Clock::time_point now);

  // The last call is one of these. Each first gives the waiting entries one more try.
  void suspend();
  void erase(Done done);
  void set_aside();

  [[nodiscard]] bool is_failing() const;
  [[nodiscard]] std::optional<Clock::time_point> unsynced_since() const;
  [[nodiscard]] const MatchStore& store() const { return *store_; }

 private:
  friend class JournalWorkers;

  struct NextFile {
    Tick start = 0;
    Bytes head;
    Bytes pointer;  // empty if entries were dropped before it
  };
  // What one job writes, in this order.
  struct Batch {
    std::uint64_t number = 0;
    Bytes records;
    std::optional<Clock::time_point> needs_sync_since;
    std::optional<NextFile> next;
    std::optional<Save> save;
    bool syncs_own_file = false;
    bool sealed = false;               // no more entries go into it
    bool has_records_written = false;  // so a retry resumes at `next`
  };
  struct Waiter {
    std::uint64_t batch = 0;
    Clock::time_point deadline;
    Done done;
  };

  [[nodiscard]] Bytes head_of(Tick start, const std::optional<RosterState>& roster_state) const;

  // These are called with the lock held.
  Batch& open_batch(bool needs_sync);
  Batch& open_batch_to_sync();
  void schedule_write();
  void schedule_next();
  void end_write(const Result<>& written);
  void release_waiters();
  void finish_batch();
  void report(const Error& error);
  [[nodiscard]] bool has_gap() const { return dropping_ || saved_tick_ < whole_since_; }

  void end_with(JournalWorkers::Job last_job);
  // The workers' jobs.
  // Returns true if the first batch now waits for the group's commit, after which comes
  // end_commit().
  [[nodiscard]] bool begin_commit();
  void end_commit(bool is_durable);
  void write_batch();
  [[nodiscard]] Result<> write(Batch& batch);
  void write_checkpoint();

  JournalWorkers& workers_;
  const std::shared_ptr<const MatchStore> store_;
  const game::GameType& game_;
  std::unique_ptr<JournalWriter> writer_;  // used by one job at a time, without the lock
  CheckpointEncoder checkpoint_encoder_;   // likewise, by write_checkpoint()

  mutable std::mutex mutex_;
  Clock::time_point now_;
  std::deque<Batch> batches_;
  std::size_t backlog_bytes_ = 0;
  std::uint64_t last_batch_ = 0;
  std::uint64_t last_to_sync_ = 0;
  std::uint64_t last_written_ = 0;
  bool has_waiting_inputs_ = false;
  std::list<Waiter> waiters_;
  bool writing_ = false;                       // a job has been posted, and has not ended
  std::optional<Clock::time_point> retry_at_;  // set while writes are failing
  std::optional<Clock::time_point> on_log_since_;
  bool error_logged_ = false;
  JournalWorkers::Job last_job_;

  Tick file_start_ = 0;  // start tick of the file that new entries go to
  bool dropping_ = false;
  Tick whole_since_ = 0;            // no entry from this tick on was dropped
  Tick saved_tick_ = 0;             // the newest tick that recovery can start from
  std::optional<Save> ready_save_;  // a checkpoint whose journal file exists
};

}  // namespace redoubt::store
