// A worker thread for jobs that must not block a tick or a socket.
#pragma once

#include <functional>
#include <thread>
#include <utility>

#include "shared/platform/blocking_queue.hpp"

namespace redoubt::platform {

using Job = std::function<void()>;

// Runs jobs in the order posted. All jobs posted before destruction are run.
class WorkerThread {
 public:
  WorkerThread() = default;
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;
  ~WorkerThread() { queue_.push(nullptr); }

  // Any thread may call it.
  void post(Job job) { queue_.push(std::move(job)); }

 private:
  BlockingQueue<Job> queue_;
  std::jthread thread_{[this] {
    while (const Job job = queue_.pop()) job();
  }};
};

}  // namespace redoubt::platform
