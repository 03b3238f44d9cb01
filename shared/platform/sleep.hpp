// A sleep that a thread's stop request ends.
#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "shared/platform/clock.hpp"

namespace redoubt::platform {

// Returns false if a stop has been requested.
inline bool sleep_unless_stopped(Clock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace redoubt::platform
