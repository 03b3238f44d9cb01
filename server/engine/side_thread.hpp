// Runs one job again and again on a thread of its own, for a caller that never waits for it.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <utility>

namespace redoubt::engine {

class SideThread {
 public:
  explicit SideThread(std::function<void()> job) : job_(std::move(job)) {}
  SideThread(const SideThread&) = delete;
  SideThread& operator=(const SideThread&) = delete;

  ~SideThread() {
    state_.wait(State::busy);
    set(State::stopping);
  }

  // While the thread is idle, the caller may touch the job's data.
  [[nodiscard]] bool idle() const { return state_ == State::idle; }
  // Call only while idle. If the job's last run threw, this rethrows instead of starting.
  void start() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    set(State::busy);
  }

 private:
  enum class State : std::uint32_t { idle, busy, stopping };

  void set(State state) {
    state_ = state;
    state_.notify_all();
  }

  void serve() {
    for (state_.wait(State::idle); state_ == State::busy; state_.wait(State::idle)) {
      try {
        job_();
      } catch (...) {
        failure_ = std::current_exception();
      }
      set(State::idle);
    }
  }

  std::function<void()> job_;
  std::exception_ptr failure_;
  std::atomic<State> state_ = State::idle;
  std::jthread thread_{[this] { serve(); }};
};

}  // namespace redoubt::engine
