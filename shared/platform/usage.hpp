// The running process's resource usage.
#pragma once

#include <cstdint>

namespace redoubt::platform {

struct Usage {
  double cpu_s = 0;  // in user and kernel mode, on all threads
  std::uint64_t resident_bytes = 0;
  std::uint64_t open_files = 0;
  std::uint64_t max_open_files = 0;
};

// A figure that cannot be read is 0.
[[nodiscard]] Usage current_usage();

// The processor time that the calling thread has used.
[[nodiscard]] double thread_cpu_s();

}  // namespace redoubt::platform
