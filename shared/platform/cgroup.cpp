#include "shared/platform/cgroup.hpp"

#include <fstream>
#include <string>

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

// An unlimited group says "max" in version 2, which fails to parse, and -1 in version 1.
std::optional<double> quota_of(const fs::path& group) {
  double quota_us = 0;
  double period_us = 0;
  if (std::ifstream both(group / "cpu.max"); both) {
    both >> quota_us >> period_us;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota_us;
    std::ifstream(group / "cpu.cfs_period_us") >> period_us;
  }
  if (quota_us <= 0 || period_us <= 0) return std::nullopt;
  return quota_us / period_us;
}

CpuLimit limit_of(const fs::path& group, double cores) {
  CpuLimit limit{cores};
  std::ifstream stat(group / "cpu.stat");
  std::string key;
  for (std::uint64_t value = 0; stat >> key >> value;) {
    if (key == "nr_periods") limit.periods = value;
    if (key == "nr_throttled") limit.throttled_periods = value;
    if (key == "throttled_usec") limit.throttled_s = static_cast<double>(value) / 1e6;
    if (key == "throttled_time") limit.throttled_s = static_cast<double>(value) / 1e9;  // version 1
  }
  return limit;
}

}  // namespace

std::optional<CpuLimit> cgroup_cpu_limit(const fs::path& root) {
  std::optional<CpuLimit> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path". Version 2 names no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool limits_cpu = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!controllers.empty() && !limits_cpu) continue;
    const fs::path mount = root / "sys/fs/cgroup" / controllers;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      const std::optional<double> quota = quota_of(mount / group);
      if (quota && (!tightest || *quota < tightest->cores))
        tightest = limit_of(mount / group, *quota);
      if (group.empty()) break;
    }
  }
  return tightest;
}

}  // namespace redoubt::platform
