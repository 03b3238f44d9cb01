// Syncs files soon after they are written, on a thread of its own, so that no write waits for it.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "server/match/pacer.hpp"
#include "shared/platform/disk.hpp"

namespace redoubt::match {

struct SyncedFile {
  std::unique_ptr<platform::AppendFile> file;
  std::filesystem::path folder;  // synced with it the first time, for the sake of a new name
  std::function<void(const Error& error)> failed;
  bool queued = false;  // the Syncer's own
};

// What it has been given by the time that it is destroyed is synced then.
class Syncer {
 public:
  void sync_soon(const std::shared_ptr<SyncedFile>& file);
  // How long the oldest write that is not synced has waited.
  [[nodiscard]] Clock::duration lag() const;

 private:
  void run(const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::shared_ptr<SyncedFile>> waiting_;
  Clock::time_point waiting_since_;
  std::optional<Clock::time_point> in_hand_since_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace redoubt::match
