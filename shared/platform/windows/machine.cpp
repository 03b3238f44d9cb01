#include "shared/platform/machine.hpp"

#include <array>
#include <bit>

#include "shared/core/text.hpp"
#include "shared/platform/cpu.hpp"
#include "shared/platform/system.hpp"
#include "shared/platform/windows/api.hpp"

namespace redoubt::platform {
namespace {

// Empty if there is no such value.
std::string registry_text(const char* key, const char* name) {
  std::array<char, 256> text{};
  auto bytes = static_cast<DWORD>(text.size());
  if (RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &bytes) !=
      ERROR_SUCCESS) {
    return {};
  }
  return std::string(trim(text.data()));
}

}  // namespace

// A process that spans several groups of 64 cores has no one mask, and may use them all.
int cpus_in_affinity_mask() {
  DWORD_PTR ours = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &ours, &all);
  if (ours != all) return std::popcount(ours);
  return static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

Machine this_machine() {
  MEMORYSTATUSEX memory{.dwLength = sizeof memory};
  GlobalMemoryStatusEx(&memory);
  SYSTEM_INFO hardware{};
  GetNativeSystemInfo(&hardware);
  const bool is_arm = hardware.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64;
  return {
      registry_text(R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", "ProcessorNameString"),
      usable_cpus(), memory.ullTotalPhys / 1'000'000,
      "Windows " +
          registry_text(R"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", "CurrentBuildNumber") +
          (is_arm ? " arm64" : " x86_64")};
}

}  // namespace redoubt::platform
