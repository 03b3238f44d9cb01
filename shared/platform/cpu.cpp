#include "shared/platform/cpu.hpp"

#include <algorithm>
#include <cmath>

#include "shared/platform/cgroup.hpp"
#include "shared/platform/system.hpp"

namespace redoubt::platform {

std::optional<double> cgroup_cpu_quota(const std::filesystem::path& root) {
  const std::optional<CpuLimit> limit = cgroup_cpu_limit(root);
  return limit ? std::optional(limit->cores) : std::nullopt;
}

int usable_cpus() {
  const double cpus = std::max(1, cpus_in_affinity_mask());
  return static_cast<int>(std::ceil(std::min(cpus, cgroup_cpu_quota().value_or(cpus))));
}

}  // namespace redoubt::platform
