#include "shared/platform/process.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "shared/platform/habits.hpp"
#include "shared/platform/posix/kernel.hpp"

namespace redoubt::platform {

void prepare_process() {}

std::uint64_t peak_rss_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return kernel::peak_resident_bytes(usage);
}

void set_variable(const std::string& name, const std::string& value) {
  if (value.empty()) {
    unsetenv(name.c_str());
  } else {
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  }
}

std::uint64_t raise_open_file_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{kernel::most_open_files(limit), limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) == 1; }

bool should_reuse_addresses() { return true; }

}  // namespace redoubt::platform
