// For LD_PRELOAD: adds 100 ms to each sync while the file that SLOW_DISK_FLAG names exists.
#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <thread>

namespace {

int delay_and_call(const char* function, int file) {
  const char* flag = std::getenv("SLOW_DISK_FLAG");
  if (std::error_code unreadable; flag != nullptr && std::filesystem::exists(flag, unreadable)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return reinterpret_cast<int (*)(int)>(dlsym(RTLD_NEXT, function))(file);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int file) { return delay_and_call("fsync", file); }
extern "C" int fdatasync(int file) { return delay_and_call("fdatasync", file); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
