// Leaves a file in the folder of a match whose code was running when the process died, so that the
// next start can tell a match that keeps crashing the server.
#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "shared/platform/clock.hpp"

namespace redoubt::host {

// A kill gives no notice, and most are no match's fault. But one for lack of memory, or for a hang,
// ends a tick that has run far too long. So such a tick is marked until it ends.
inline constexpr std::chrono::seconds kSuspiciousTick{1};

// While it lasts, a crash of this thread makes the file. A crash of a thread that has no scope,
// such as one of the pool's, makes the files of all that have.
class CrashScope {
 public:
  // The path outlives the scope. If it is empty, nothing is marked.
  CrashScope(const std::string& mark_path, Clock::time_point now);
  CrashScope(const CrashScope&) = delete;
  CrashScope& operator=(const CrashScope&) = delete;
  ~CrashScope();

  struct Slot;

 private:
  Slot* slot_ = nullptr;
};

// Marks the scopes that have lasted for kSuspiciousTick.
void mark_long_scopes(Clock::time_point now);
// Has fatal signals make marks from now on, and calls the function above until told to stop.
void watch_crash_scopes(const std::stop_token& stop);

}  // namespace redoubt::host
