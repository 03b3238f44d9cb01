#include "server/match/syncer.hpp"

#include <utility>

namespace redoubt::match {
namespace {

// Gathers writes, and leaves most of a second for the syncs themselves.
constexpr std::chrono::milliseconds kGatherTime{200};

void sync(SyncedFile& file) {
  const Result<> synced = file.file->sync();
  // The folder may be gone by now, with its match.
  if (!file.folder.empty()) std::ignore = platform::sync_folder(std::exchange(file.folder, {}));
  if (!synced) file.failed(synced.error());
}

}  // namespace

void Syncer::sync_soon(const std::shared_ptr<SyncedFile>& file) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(file->queued, true)) return;
  waiting_.push_back(file);
  if (waiting_.size() > 1) return;
  waiting_since_ = Clock::now();
  changed_.notify_one();
}

Clock::duration Syncer::lag() const {
  const std::scoped_lock lock(mutex_);
  if (!in_hand_since_ && waiting_.empty()) return {};
  return Clock::now() - in_hand_since_.value_or(waiting_since_);
}

void Syncer::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
    changed_.wait_until(lock, stop, waiting_since_ + kGatherTime, [] { return false; });
    const auto files = std::exchange(waiting_, {});
    for (const auto& file : files) file->queued = false;
    in_hand_since_ = waiting_since_;
    lock.unlock();
    for (const auto& file : files) sync(*file);
    lock.lock();
    in_hand_since_.reset();
  }
}

}  // namespace redoubt::match
