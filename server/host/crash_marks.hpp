// Marks a match whose code was running when the process died, so that its next owner can tell a
// match that keeps crashing servers. A single server leaves a file in the match's folder.
#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <vector>

#include "server/engine/job_label.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::host {

// A kill cannot be caught, and is rarely a match's fault. But a kill for lack of memory or for a
// hang interrupts a very long tick, so a tick that runs this long is marked until it ends.
inline constexpr std::chrono::seconds kSuspiciousTick{1};

// While the scope is alive, a crash on this thread, or in a task that it forks, creates the mark
// file. A crash anywhere else creates the mark files of all live scopes.
class CrashScope {
 public:
  // The path outlives the scope. If it is empty, nothing is marked.
  CrashScope(const std::string& mark_path, Clock::time_point now);
  CrashScope(const CrashScope&) = delete;
  CrashScope& operator=(const CrashScope&) = delete;
  ~CrashScope();

  struct Slot;

 private:
  engine::JobLabel label_;
  Slot* slot_ = nullptr;
};

// Marks the scopes that have lasted for kSuspiciousTick.
void mark_long_scopes(Clock::time_point now);
// Installs the fatal signal handler, then calls mark_long_scopes() until stopped.
void watch_crash_scopes(const std::stop_token& stop);

// In a cluster the next owner is another machine, so the marks are sent to the database, in place
// of watch_crash_scopes(). After a fatal signal the process lives for `grace`, so that another
// thread can do so.
void linger_at_crash(std::chrono::milliseconds grace);
// The marks of the scopes that have crashed, or have lasted for kSuspiciousTick.
[[nodiscard]] std::vector<std::string> suspect_scopes(Clock::time_point now);

}  // namespace redoubt::host
