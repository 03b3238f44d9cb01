// How long commands take, from the socket and back to it, and where that time goes.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "shared/core/histogram.hpp"

namespace redoubt::telemetry {

inline constexpr auto kCommandPhases =
    std::to_array<std::string_view>({"waiting", "tick", "storage", "sending"});

using CommandPhaseTimes = std::array<std::chrono::nanoseconds, kCommandPhases.size()>;

struct CommandCounts {
  NanosecondHistogram whole;
  std::array<NanosecondHistogram, kCommandPhases.size()> phases;
  std::uint64_t not_durable = 0;
};

// Any thread may call it.
class CommandCounter {
 public:
  void record(const CommandPhaseTimes& times, bool missed_sync) {
    const std::scoped_lock lock(mutex_);
    std::chrono::nanoseconds whole{};
    for (std::size_t i = 0; i < times.size(); ++i) {
      counts_.phases[i].add(times[i].count());
      whole += times[i];
    }
    counts_.whole.add(whole.count());
    counts_.not_durable += missed_sync ? 1 : 0;
  }

  [[nodiscard]] CommandCounts total() const {
    const std::scoped_lock lock(mutex_);
    return counts_;
  }

 private:
  mutable std::mutex mutex_;
  CommandCounts counts_;
};

}  // namespace redoubt::telemetry
