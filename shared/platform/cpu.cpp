#include "shared/platform/cpu.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "shared/platform/cgroup.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace redoubt::platform {
namespace {

int cpus_in_affinity_mask() {
#ifdef __linux__
  cpu_set_t mask{};
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace

std::optional<double> cgroup_cpu_quota(const std::filesystem::path& root) {
  const std::optional<CpuLimit> limit = cgroup_cpu_limit(root);
  return limit ? std::optional(limit->cores) : std::nullopt;
}

int usable_cpus() {
  const double cpus = std::max(1, cpus_in_affinity_mask());
  return static_cast<int>(std::ceil(std::min(cpus, cgroup_cpu_quota().value_or(cpus))));
}

}  // namespace redoubt::platform
