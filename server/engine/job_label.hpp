// Says whose work a thread is doing, for a crash handler. Pools and forks pass it on with each
// task.
#pragma once

#include <utility>

namespace redoubt::engine {

class JobLabel {
 public:
  // Labels this thread until it is destroyed. The text may be null, and must outlive it.
  explicit JobLabel(const char* text) : before_(std::exchange(current_, text)) {}
  JobLabel(const JobLabel&) = delete;
  JobLabel& operator=(const JobLabel&) = delete;
  ~JobLabel() { current_ = before_; }

  // A signal handler may call it.
  [[nodiscard]] static const char* current() { return current_; }

 private:
  static inline thread_local const char* current_ = nullptr;

  const char* before_;
};

}  // namespace redoubt::engine
