// A description of this machine, for benchmark reports.
#pragma once

#include <cstdint>
#include <string>

namespace redoubt::platform {

struct Machine {
  std::string cpu;  // its model; empty if the system does not say
  int cores = 0;    // that this process may use
  std::uint64_t memory_mb = 0;
  std::string system;  // "Linux 6.1.0 x86_64"
};

[[nodiscard]] Machine this_machine();

}  // namespace redoubt::platform
