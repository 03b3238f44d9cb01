#include "shared/platform/machine.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

#include "shared/core/text.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::platform {

Machine this_machine() {
  Machine machine{.cores = usable_cpus()};
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; machine.cpu.empty() && std::getline(cpus, line);) {
    if (line.starts_with("model name"))
      machine.cpu = trim(std::string_view(line).substr(line.find(':') + 1));
  }
  machine.memory_mb = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                      static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) / 1'000'000;
  if (utsname names{}; uname(&names) == 0)
    machine.system = std::string(names.sysname) + ' ' + names.release + ' ' + names.machine;
  return machine;
}

}  // namespace redoubt::platform
