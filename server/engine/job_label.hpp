// Says whose work a thread is doing, for a crash handler. Pools and forks pass it on with each
// task.
#pragma once

#include <utility>

namespace redoubt::engine {

class JobLabel {
 public:
  // Labels this thread until it is destroyed. The text may be null, and must outlive it.
  explicit JobLabel(const char* text) : before_(std::exchange(of_this_thread, text)) {}
  JobLabel(const JobLabel&) = delete;
  JobLabel& operator=(const JobLabel&) = delete;
  ~JobLabel() { of_this_thread = before_; }

  // A signal handler may call it.
  [[nodiscard]] static const char* current() { return of_this_thread; }

 private:
  static inline thread_local const char* of_this_thread = nullptr;

  const char* before_;
};

}  // namespace redoubt::engine
