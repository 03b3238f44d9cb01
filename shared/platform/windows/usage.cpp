#include "shared/platform/usage.hpp"

#include "shared/platform/process.hpp"
#include "shared/platform/windows/api.hpp"
// It needs windows.h first.
#include <psapi.h>

namespace redoubt::platform {
namespace {

constexpr std::uint64_t kMaxHandles = 1U << 24U;

// It counts in steps of 100 ns.
double seconds(const FILETIME& time) {
  return static_cast<double>((std::uint64_t{time.dwHighDateTime} << 32U) | time.dwLowDateTime) /
         1e7;
}

PROCESS_MEMORY_COUNTERS memory() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters;
}

}  // namespace

std::uint64_t peak_rss_bytes() { return memory().PeakWorkingSetSize; }

Usage current_usage() {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
  DWORD handles = 0;
  GetProcessHandleCount(GetCurrentProcess(), &handles);
  return {seconds(user) + seconds(kernel), memory().WorkingSetSize, handles, kMaxHandles};
}

double thread_cpu_s() {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
  return seconds(user) + seconds(kernel);
}

}  // namespace redoubt::platform
