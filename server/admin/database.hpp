// The records' store behind a thread of its own, so that neither a tick nor a socket waits for it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "server/sql/database.hpp"
#include "shared/platform/worker_thread.hpp"

namespace redoubt::admin {

// Statements that take effect together. They must be safe to repeat, since a commit may succeed
// though its acknowledgement is lost.
using Change = std::vector<sql::Statement>;

// Changes that fail to write stay in memory, in order. Beyond this many, the oldest is dropped.
inline constexpr std::size_t kMaxUnsavedChanges = 10'000;

enum class StoreKind : std::uint8_t { memory, file, cluster };

// Thread-safe. Callbacks run on the database's thread, in call order.
class Database {
 public:
  Database(std::unique_ptr<sql::Database> store, StoreKind kind);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // `saved` is true if the change would now survive a power cut. One that the store refuses for its
  // data is logged and dropped.
  void write(Change change, std::function<void(bool saved)> done = {});
  // Whatever the job writes is not retried.
  void use(std::function<void(sql::Database& store)> job);
  // Retries the unsaved changes.
  void retry();
  // Retries them too, and waits for a few seconds at most. True if none is left.
  [[nodiscard]] bool flush();

  [[nodiscard]] bool is_durable() const { return kind_ != StoreKind::memory; }
  [[nodiscard]] bool is_shared() const { return kind_ == StoreKind::cluster; }
  [[nodiscard]] std::size_t unsaved_changes() const { return unsaved_count_; }

 private:
  // Returns whether the newest change was committed.
  bool save();

  const std::unique_ptr<sql::Database> store_;
  const StoreKind kind_;
  std::deque<Change> unsaved_;
  std::atomic<std::size_t> unsaved_count_ = 0;
  std::atomic<bool> is_retry_queued_ = false;
  platform::WorkerThread jobs_;  // last, so that its thread ends first
};

}  // namespace redoubt::admin
