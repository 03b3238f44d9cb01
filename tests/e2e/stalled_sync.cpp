// Preloaded into a server, this holds up each sync of a journal while a file exists. The variable
// STALL_SYNCS_WHILE names that file.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) {
  constexpr int kMostWaits = 6000;
  std::error_code ignored;
  const std::filesystem::path file =
      std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  const char* gate = std::getenv("STALL_SYNCS_WHILE");
  const bool may_stall =
      gate != nullptr && (file.extension() == ".journal" || file.extension() == ".log");
  for (int i = 0; may_stall && i < kMostWaits && access(gate, F_OK) == 0; ++i) usleep(10'000);
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}
