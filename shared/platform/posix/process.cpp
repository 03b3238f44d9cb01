#include "shared/platform/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

#include "shared/platform/os_differences.hpp"
#include "shared/platform/posix/kernel.hpp"

namespace redoubt::platform {

void prepare_process() {}

std::uint64_t peak_rss_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return kernel::peak_resident_bytes(usage);
}

std::map<std::string, std::string, std::less<>> variables() {
  std::map<std::string, std::string, std::less<>> all;
  for (char** next = kernel::environment(); next != nullptr && *next != nullptr; ++next) {
    const std::string_view entry = *next;
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos) {
      all.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
  }
  return all;
}

void set_variable(const std::string& name, const std::string& value) {
  if (value.empty()) {
    unsetenv(name.c_str());
  } else {
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  }
}

void tolerate_closed_output() {
  std::signal(SIGPIPE, SIG_IGN);
  // Each call takes the lowest descriptor that is free.
  int descriptor = open("/dev/null", O_RDWR);
  while (descriptor >= 0 && descriptor <= STDERR_FILENO) descriptor = open("/dev/null", O_RDWR);
  if (descriptor >= 0) close(descriptor);
}

std::vector<int> stop_signals() {
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler == SIG_IGN) return {SIGINT, SIGTERM};
  return {SIGINT, SIGTERM, SIGHUP};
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
