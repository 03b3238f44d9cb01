#include "shared/platform/cpu.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

int cpus_in_affinity_mask() {
#ifdef __linux__
  cpu_set_t mask{};
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return static_cast<int>(std::thread::hardware_concurrency());
}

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

}  // namespace

std::optional<double> cgroup_cpu_quota(const fs::path& root) {
  std::optional<double> tightest;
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
      if (quota && (!tightest || *quota < *tightest)) tightest = quota;
      if (group.empty()) break;
    }
  }
  return tightest;
}

int usable_cpus() {
  const double cpus = std::max(1, cpus_in_affinity_mask());
  return static_cast<int>(std::ceil(std::min(cpus, cgroup_cpu_quota().value_or(cpus))));
}

}  // namespace redoubt::platform
