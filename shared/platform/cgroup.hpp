// A container's CPU quota and throttling counters.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace redoubt::platform {

// The counters cover the whole cgroup since its creation.
struct CpuLimit {
  double cores = 0;
  std::uint64_t periods = 0;
  std::uint64_t throttled_periods = 0;
  double throttled_s = 0;
};

// The tightest of this process's cgroup (version 1 or 2) and its ancestors, if any has a quota.
// `root` is the folder that holds proc/ and sys/.
[[nodiscard]] std::optional<CpuLimit> cgroup_cpu_limit(const std::filesystem::path& root = "/");

}  // namespace redoubt::platform
