#include "shared/platform/usage.hpp"

#include <sys/resource.h>

#include <ctime>
#include <filesystem>
#include <system_error>

#include "shared/platform/posix/kernel.hpp"

namespace redoubt::platform {
namespace {

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
}

std::uint64_t open_files() {
  std::uint64_t count = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator file("/dev/fd", error), end; !error && file != end;
       file.increment(error)) {
    ++count;
  }
  return count > 0 ? count - 1 : 0;  // one is the listing's own
}

}  // namespace

Usage current_usage() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), kernel::resident_bytes(), open_files(),
          files.rlim_cur};
}

double thread_cpu_s() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

}  // namespace redoubt::platform
