// How many threads are worth running, which in a container is fewer than the machine has cores.
#pragma once

#include <filesystem>
#include <optional>

namespace redoubt::platform {

// The smaller of the affinity mask and the cgroup quota, rounded up. At least 1.
[[nodiscard]] int usable_cpus();

// The tightest quota on this process's cgroup (version 1 or 2) and its ancestors, in cores.
// `root` is the folder that holds proc/ and sys/.
[[nodiscard]] std::optional<double> cgroup_cpu_quota(const std::filesystem::path& root = "/");

}  // namespace redoubt::platform
