#include "server/replay/archive.hpp"

#include <algorithm>
#include <utility>

#include "server/replay/recorder.hpp"
#include "shared/platform/log.hpp"
#include "shared/platform/process.hpp"

namespace redoubt::replay {
namespace {

constexpr std::chrono::seconds kWritePeriod{1};
constexpr std::chrono::minutes kSweepPeriod{1};
// A batch ends with the write that takes it past this, as after an outage.
constexpr std::size_t kBatchBytes = std::size_t{16} << 20U;

// An unavailable store is tried again later. Any other error ends the recording.
Result<> handle_error(Recording& recording, StoreError error) {
  if (error.kind == StoreError::Kind::unavailable) return fail(std::move(error.error));
  recording.abandon(std::move(error));
  return {};
}

}  // namespace

Archive::Archive(ReplayStore& store, ArchiveOptions options, KeptLongest kept_longest)
    : store_(store),
      options_(options),
      kept_longest_(std::move(kept_longest)),
      last_kept_(kept_longest_ ? std::nullopt : std::optional(Ids{})),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

Archive::~Archive() = default;

std::unique_ptr<match::MatchObserver> Archive::record(
    const store::Origin& origin, const std::shared_ptr<const store::PackedMap>& map,
    std::optional<Tick> recovered_from, std::int64_t epoch) {
  if (recovered_from >= kMaxReplayTicks) return nullptr;
  const std::string& id = origin.match_id;
  const auto recording = std::make_shared<Recording>(
      origin, map, recovered_from, epoch, std::bind_front(&Archive::request_flush, this, id));

  std::unique_lock lock(mutex_);
  auto& waiting = recordings_[id];
  const std::shared_ptr<Recording> earlier = waiting.empty() ? nullptr : waiting.back();
  waiting.push_back(recording);
  lock.unlock();
  if (earlier) earlier->buffer()->end(/*for_good=*/false);
  if (recovered_from) request_flush(id);

  const auto opened = [weak = std::weak_ptr(recording)](const game::Game& game) {
    if (const std::shared_ptr<Recording> alive = weak.lock()) alive->describe(game);
  };
  return std::make_unique<Recorder>(recording->buffer(), recovered_from.has_value(), opened);
}

void Archive::flush_ended(std::chrono::milliseconds timeout) {
  Ids ended;
  for (const auto& recording : next_recordings(all_ids())) {
    if (!recording->buffer()->is_recording()) ended.insert(recording->id());
  }
  flush(ended, timeout);
}

void Archive::flush(const Ids& ids, std::chrono::milliseconds timeout) {
  Recordings recordings;
  std::unique_lock lock(mutex_);
  for (const std::string& id : ids) {
    if (const auto found = recordings_.find(id); found != recordings_.end()) {
      recordings.push_back(found->second.back());
    }
  }
  if (recordings.empty()) return;
  lock.unlock();
  for (const auto& recording : recordings) recording->buffer()->seal_ticks();

  lock.lock();
  flush_requested_.insert(ids.begin(), ids.end());
  const std::uint64_t wanted = ++flushes_asked_;
  changed_.notify_all();
  changed_.wait_for(lock, timeout, [&] { return flushes_done_ >= wanted; });
}

void Archive::run(const std::stop_token& stop) {
  platform::name_thread("replays");
  Clock::time_point next_write = Clock::now() + kWritePeriod;
  Clock::time_point next_sweep = Clock::now();
  while (!stop.stop_requested()) {
    if (Clock::now() >= next_sweep) {
      sweep();
      next_sweep = Clock::now() + kSweepPeriod;
    }
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, stop, next_write, [this] {
      return !flush_requested_.empty() || flushes_asked_ > flushes_done_;
    });
    Ids requested = std::exchange(flush_requested_, {});
    const std::uint64_t asked = flushes_asked_;
    lock.unlock();

    if (Clock::now() >= next_write) {
      write_all();
      next_write = Clock::now() + kWritePeriod;
    } else {
      write(std::move(requested));
    }
    lock.lock();
    flushes_done_ = asked;
    changed_.notify_all();
  }
  write_all();
}

void Archive::request_flush(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  flush_requested_.insert(id);
  changed_.notify_all();
}

void Archive::write_all() {
  std::unique_lock lock(mutex_);
  flush_requested_.clear();
  lock.unlock();
  write(all_ids());
}

void Archive::write(Ids ids) {
  const std::scoped_lock writing(writing_);
  while (!ids.empty()) {
    const Recordings recordings = next_recordings(std::exchange(ids, {}));
    const Result<> reached = open_and_collect(recordings).and_then([&] {
      make_room(recordings);
      return append(recordings);
    });
    if (!reached) note_outage(reached.error(), recordings);
    for (const auto& recording : recordings) {
      if (recording->is_done() && remove(*recording) && reached) ids.insert(recording->id());
    }
  }
}

Result<> Archive::open_and_collect(const Recordings& recordings) {
  const std::uint64_t max_bytes = std::min(options_.max_replay_bytes, options_.max_bytes);
  Result<> reached;
  for (const auto& recording : recordings) {
    recording->collect(max_bytes);
    if (!reached || !recording->must_open()) continue;
    const bool has_collected = !recording->unsent().bytes.empty();
    if (const StoreResult<std::uint64_t> freed = recording->open(store_); !freed) {
      reached = handle_error(*recording, freed.error());
    } else if (!has_collected) {
      bytes_ -= std::min<std::uint64_t>(bytes_, *freed);
      recording->collect(max_bytes);
    }
  }
  return reached;
}

void Archive::make_room(const Recordings& recordings) {
  std::uint64_t needed = 0;
  for (const auto& recording : recordings) needed += recording->unsent().bytes.size();
  const std::uint64_t limit = options_.max_bytes;
  if (needed == 0 || bytes_ + needed <= limit) return;
  // Free some extra, or every later write would need a sweep.
  const StoreResult<StoreUsage> usage =
      sweep_down_to(limit - std::clamp(needed, limit / 20, limit));
  if (!usage || !usage->is_swept) return;

  // What stops here can be deleted by the next sweep, so the largest go first.
  Recordings largest = next_recordings(all_ids());
  std::ranges::sort(largest, std::greater(), [](const auto& each) { return each->unsent().end(); });
  std::uint64_t wanted = usage->bytes + needed;
  for (const auto& recording : largest) {
    if (wanted <= limit || recording->unsent().end() == 0) break;
    wanted -= std::min(wanted, recording->unsent().end());
    recording->abandon({StoreError::Kind::failed,
                        {"", "the matches being recorded fill the space", "raise replay_max_mb"}});
  }
}

Result<> Archive::append(const Recordings& recordings) {
  Result<> reached;
  for (auto next = recordings.begin(); next != recordings.end() && reached;) {
    Recordings batch;
    std::vector<const ReplayWrite*> writes;
    for (std::size_t bytes = 0; next != recordings.end() && bytes < kBatchBytes; ++next) {
      const ReplayWrite& unsent = (*next)->unsent();
      if (unsent.bytes.empty()) continue;
      bytes += unsent.bytes.size();
      batch.push_back(*next);
      writes.push_back(&unsent);
    }
    const std::vector<StoreResult<>> results = store_.append(writes);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (results[i]) {
        bytes_ += writes[i]->bytes.size();
        batch[i]->mark_sent();
      } else if (Result<> handled = handle_error(*batch[i], results[i].error()); !handled) {
        reached = std::move(handled);
      }
    }
    if (reached && !batch.empty() && std::exchange(unavailable_since_, std::nullopt)) {
      log::info("replays are being stored again");
    }
  }
  return reached;
}

void Archive::note_outage(const Error& error, const Recordings& recordings) {
  if (!unavailable_since_) {
    log::warn("replays wait in memory: {}", error.message());
    unavailable_since_ = Clock::now();
  }
  if (Clock::now() - *unavailable_since_ < options_.max_outage) return;
  for (const auto& recording : recordings) {
    if (recording->is_done() || recording->buffer()->is_recording()) continue;
    recording->abandon({StoreError::Kind::unavailable, error});
  }
}

bool Archive::remove(const Recording& recording) {
  const std::string& id = recording.id();
  if (const std::optional<StoreError>& failure = recording.failure()) {
    if (failure->kind != StoreError::Kind::superseded) ++write_errors_;
    log::warn(log::MatchId{id}, "recording stops: {}", failure->error.message());
  }
  recording.release(store_);

  const std::scoped_lock lock(mutex_);
  auto& waiting = recordings_.at(id);
  waiting.pop_front();
  if (!waiting.empty()) return true;
  recordings_.erase(id);
  return false;
}

void Archive::sweep() {
  Result<Ids> kept = kept_longest_ ? kept_longest_() : Ids{};
  if (!kept) log::warn("cannot tell which replays to keep longest: {}", kept.error().message());
  const std::scoped_lock writing(writing_);
  if (kept) last_kept_ = std::move(*kept);
  const StoreResult<StoreUsage> usage = sweep_down_to(options_.max_bytes);
  if (!usage) log::warn("cannot delete old replays: {}", usage.error().error.message());
}

StoreResult<StoreUsage> Archive::sweep_down_to(std::uint64_t bytes) {
  if (!last_kept_) return StoreUsage{bytes_, /*is_swept=*/false};
  StoreResult<StoreUsage> usage =
      store_.sweep({bytes, options_.max_replays, options_.max_age, *last_kept_});
  if (usage) bytes_ = usage->bytes;
  return usage;
}

bool Archive::is_recording(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  return recordings_.contains(id);
}

Ids Archive::all_ids() const {
  const std::scoped_lock lock(mutex_);
  Ids ids;
  for (const auto& [id, waiting] : recordings_) ids.insert(ids.end(), id);
  return ids;
}

Archive::Recordings Archive::next_recordings(const Ids& ids) const {
  const std::scoped_lock lock(mutex_);
  Recordings recordings;
  for (const std::string& id : ids) {
    if (const auto found = recordings_.find(id); found != recordings_.end()) {
      recordings.push_back(found->second.front());
    }
  }
  return recordings;
}

}  // namespace redoubt::replay
