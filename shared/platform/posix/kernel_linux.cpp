#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

#include "shared/core/text.hpp"
#include "shared/platform/posix/kernel.hpp"
#include "shared/platform/process.hpp"
#include "shared/platform/system.hpp"

namespace redoubt::platform {

int cpus_in_affinity_mask() {
  cpu_set_t mask{};
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
  return static_cast<int>(std::thread::hardware_concurrency());
}

Result<std::filesystem::path> executable_path() {
  constexpr const char* kLink = "/proc/self/exe";
  std::error_code error;
  std::filesystem::path path = std::filesystem::read_symlink(kLink, error);
  if (error) return fail(kLink, error.message());
  return path;
}

StateLocation state_location() { return {"HOME", ".local/state/redoubt"}; }

void wake_without_preempting() {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == SCHED_OTHER) sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

// On Linux each thread has its own nice value.
void lower_thread_priority() { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10); }

void name_thread(const char* name) { pthread_setname_np(pthread_self(), name); }

std::string kernel::cpu_model() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name"))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return {};
}

std::uint64_t kernel::resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t kernel::peak_resident_bytes(const rusage& usage) {
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

char** kernel::environment() { return environ; }

rlim_t kernel::most_open_files(const rlimit& limit) { return limit.rlim_max; }

bool kernel::sync(int descriptor) { return fsync(descriptor) == 0; }

bool kernel::open_pipe(int& read_end, int& write_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  read_end = ends[0];
  write_end = ends[1];
  return true;
}

void kernel::die_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void kernel::close_all_but_standard_streams() { closefrom(STDERR_FILENO + 1); }

}  // namespace redoubt::platform
