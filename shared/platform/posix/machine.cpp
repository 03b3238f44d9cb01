#include "shared/platform/machine.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "shared/platform/cpu.hpp"
#include "shared/platform/posix/kernel.hpp"

namespace redoubt::platform {

Machine this_machine() {
  Machine machine{.cpu = kernel::cpu_model(), .cores = usable_cpus()};
  machine.memory_mb = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                      static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)) / 1'000'000;
  if (utsname names{}; uname(&names) == 0)
    machine.system = std::string(names.sysname) + ' ' + names.release + ' ' + names.machine;
  return machine;
}

}  // namespace redoubt::platform
