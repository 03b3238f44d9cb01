// Records every match into one store, from one thread, and keeps that store within its limits.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/match/observer.hpp"
#include "server/replay/recording.hpp"

namespace redoubt::replay {

struct ArchiveOptions {
  std::uint64_t max_bytes = 0;
  std::chrono::days max_age{30};
  std::size_t max_replays = 10'000;
  std::uint64_t max_replay_bytes = std::uint64_t{512} << 20U;
  // Once the store has been unavailable for this long, what ended matches have left is dropped.
  std::chrono::seconds max_outage = std::chrono::minutes(10);
};

// Thread-safe. The store must outlive it. It must outlive its observers, and writes their remaining
// data when destroyed.
class Archive {
 public:
  using KeptLongest = std::function<Result<Ids>()>;

  // sweep() calls `kept_longest` with no lock held. See Retention. After a failure its last answer
  // stands, and nothing is deleted until it has given one.
  Archive(ReplayStore& store, ArchiveOptions options, KeptLongest kept_longest = {});
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive();

  // A MakeObserver. It never waits for the store: the archive's thread reopens a recovered match's
  // replay, and ends the recording if that replay is finished or cannot be appended to.
  [[nodiscard]] std::unique_ptr<match::MatchObserver> record(
      const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
      std::optional<Tick> recovered_from, std::int64_t epoch = 0);

  // Has the archive's thread write every tick of those matches, and waits for one attempt at that.
  void flush(const Ids& ids, std::chrono::milliseconds timeout);
  // The same for the matches that are no longer running here.
  void flush_ended(std::chrono::milliseconds timeout);
  // The archive's thread calls write_all() every second and sweep() every minute.
  void write_all();
  void sweep();

  // These three never wait for the store.
  [[nodiscard]] bool is_recording(const std::string& id) const;
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t write_errors() const { return write_errors_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Recordings = std::vector<std::shared_ptr<Recording>>;

  void run(const std::stop_token& stop);
  void request_flush(const std::string& id);
  [[nodiscard]] Ids all_ids() const;
  // The oldest recording of each of those matches.
  [[nodiscard]] Recordings next_recordings(const Ids& ids) const;
  void write(Ids ids);

  // Call these with `writing_` locked. Those that return a Result fail if the store is unavailable.
  [[nodiscard]] Result<> open_and_collect(const Recordings& recordings);
  void make_room(const Recordings& recordings);
  [[nodiscard]] Result<> append(const Recordings& recordings);
  [[nodiscard]] StoreResult<StoreUsage> sweep_down_to(std::uint64_t bytes);
  void note_outage(const Error& error, const Recordings& recordings);
  // Returns whether a later recording of the same match was waiting for this one.
  [[nodiscard]] bool remove(const Recording& recording);

  ReplayStore& store_;
  const ArchiveOptions options_;
  const KeptLongest kept_longest_;
  std::mutex writing_;  // locked before a buffer's mutex, which is locked before `mutex_`
  std::optional<Clock::time_point> unavailable_since_;
  std::optional<Ids> last_kept_;

  mutable std::mutex mutex_;
  // A match that is recovered again has a new recording, which waits until the last is written.
  std::map<std::string, std::deque<std::shared_ptr<Recording>>> recordings_;
  Ids flush_requested_;  // recordings to write ahead of schedule
  std::uint64_t flushes_asked_ = 0;
  std::uint64_t flushes_done_ = 0;
  std::condition_variable_any changed_;

  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> write_errors_ = 0;
  std::jthread thread_;
};

}  // namespace redoubt::replay
