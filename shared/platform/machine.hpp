// A description of this machine, for benchmark reports.
#pragma once

#include <fmt/format.h>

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

[[nodiscard]] inline std::string describe(const Machine& machine) {
  return fmt::format("{}, {} cores, {} MB, {}", machine.cpu.empty() ? "unknown CPU" : machine.cpu,
                     machine.cores, machine.memory_mb, machine.system);
}

}  // namespace redoubt::platform
