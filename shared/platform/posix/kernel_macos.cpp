#include <crt_externs.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <pthread/qos.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <system_error>
#include <thread>

#include "shared/platform/posix/kernel.hpp"
#include "shared/platform/process.hpp"
#include "shared/platform/system.hpp"

namespace redoubt::platform {

int cpus_in_affinity_mask() { return static_cast<int>(std::thread::hardware_concurrency()); }

Result<std::filesystem::path> executable_path() {
  std::array<char, PATH_MAX> name{};
  auto size = static_cast<std::uint32_t>(name.size());
  if (_NSGetExecutablePath(name.data(), &size) != 0)
    return fail("", "this program's path is too long");
  std::error_code error;
  std::filesystem::path path = std::filesystem::canonical(name.data(), error);
  if (error) return fail(name.data(), error.message());
  return path;
}

// macOS has no such policy.
void wake_without_preempting() {}

void lower_thread_priority() { pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0); }

void name_thread(const char* /*name*/) {}

StateLocation state_location() { return {"HOME", "Library/Application Support/redoubt"}; }

std::string kernel::cpu_model() {
  std::array<char, 256> name{};
  std::size_t size = name.size() - 1;
  sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0);
  return name.data();
}

std::uint64_t kernel::resident_bytes() {
  mach_task_basic_info info{};
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&info), &count);
  return info.resident_size;
}

std::uint64_t kernel::peak_resident_bytes(const rusage& usage) {
  return static_cast<std::uint64_t>(usage.ru_maxrss);
}

// The hard limit is usually infinite, which the soft one may not be.
rlim_t kernel::most_open_files(const rlimit& limit) {
  int most = OPEN_MAX;
  std::size_t size = sizeof most;
  sysctlbyname("kern.maxfilesperproc", &most, &size, nullptr, 0);
  return std::min(limit.rlim_max, static_cast<rlim_t>(most));
}

// Here fsync stops at the drive's cache. Some file systems can do no better.
bool kernel::sync(int descriptor) {
  return fcntl(descriptor, F_FULLFSYNC) == 0 || fsync(descriptor) == 0;
}

bool kernel::open_pipe(int& read_end, int& write_end) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  read_end = ends[0];
  write_end = ends[1];
  return true;
}

// macOS has no equivalent, so there a child outlives a parent that is killed.
void kernel::die_with_parent() {}

void kernel::close_all_but_standard_streams() {
  for (int descriptor = getdtablesize() - 1; descriptor > STDERR_FILENO; --descriptor)
    close(descriptor);
}

char** kernel::environment() { return *_NSGetEnviron(); }

}  // namespace redoubt::platform
