#include "shared/platform/process.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <system_error>

namespace redoubt::platform {

std::uint64_t peak_rss_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;  // Linux counts in KiB
}

Result<std::filesystem::path> executable_path() {
  constexpr const char* kLink = "/proc/self/exe";
  std::error_code error;
  std::filesystem::path path = std::filesystem::read_symlink(kLink, error);
  if (error) return fail(kLink, error.message());
  return path;
}

std::uint64_t raise_open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

void wake_without_preempting() {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace redoubt::platform
