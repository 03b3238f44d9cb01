// What a script may use. docs/modding.md lists these for modders.
#pragma once

#include <cstddef>

namespace redoubt::script {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{128} * 1024;

// For all the hooks of one tick together, and likewise for the top level.
inline constexpr std::size_t kMaxInstructions = 1'000'000;
inline constexpr std::size_t kMaxAllocatedBytes = std::size_t{16} * 1024 * 1024;
// A few instructions can be made arbitrarily slow, such as a lookup among keys that were chosen to
// collide. This stops those. An ordinary script runs out of instructions some twenty times sooner.
inline constexpr double kMaxCpuSeconds = 0.25;

// Comparing two strings is one instruction, so this bounds its cost.
inline constexpr std::size_t kMaxStringBytes = 4096;

inline constexpr std::size_t kMaxStorageBytes = std::size_t{256} * 1024;
inline constexpr int kMaxStorageDepth = 32;
// Table entries and upvalues outside `storage`. All are checked after each tick that runs a hook.
inline constexpr std::size_t kMaxConstants = 20'000;

inline constexpr std::size_t kMaxHooks = 256;
inline constexpr std::size_t kMaxTimers = 64;
inline constexpr std::size_t kMaxNameBytes = 32;
inline constexpr std::size_t kMaxPrintedLines = 100;  // in one tick; the rest are dropped

}  // namespace redoubt::script
