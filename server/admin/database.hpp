// redoubt.db behind a thread of its own, so that neither a tick nor a socket waits for the disk.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "server/admin/database_file.hpp"
#include "shared/platform/worker_thread.hpp"

namespace redoubt::admin {

// Statements that take effect together.
using Change = std::vector<Statement>;

// Changes that fail to write stay in memory, in order. Beyond this many, the oldest is dropped.
inline constexpr std::size_t kMaxUnsavedChanges = 10'000;

// Thread-safe. Callbacks run on the database's thread, in call order.
class Database {
 public:
  explicit Database(Sqlite sqlite);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // `saved` is true if the change is now on disk, where it survives a power cut.
  void write(Change change, std::function<void(bool saved)> done = {});
  void read(std::function<void(Sqlite& sqlite)> reader);
  // Retries the unsaved changes.
  void retry();
  // Retries them too, and waits for a few seconds at most. True if none is left.
  [[nodiscard]] bool flush();

  [[nodiscard]] bool is_on_disk() const { return is_on_disk_; }
  [[nodiscard]] std::size_t unsaved_changes() const { return unsaved_count_; }

 private:
  void save();

  Sqlite sqlite_;
  const bool is_on_disk_;
  std::deque<Change> unsaved_;
  std::atomic<std::size_t> unsaved_count_ = 0;
  platform::WorkerThread jobs_;  // last, so that its thread ends first
};

}  // namespace redoubt::admin
