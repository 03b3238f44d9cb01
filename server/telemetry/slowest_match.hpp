// Finds the match whose updates take longest. Matches are compared by the mean of a second of their
// ticks, since the longest single tick is usually one that the kernel happened to interrupt.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/timing.hpp"

namespace redoubt::telemetry {

// The cost of one tick of a match.
struct MatchCost {
  struct Stage {
    std::string_view name;
    engine::Duration wall{};
  };

  std::string match;
  std::size_t game = 0;
  engine::Duration update{};  // the tick and the overhead
  engine::Duration tick{};
  std::vector<Stage> stages;
};

// Any thread may call every method.
class SlowestMatch {
 public:
  using Time = engine::Clock::time_point;
  static constexpr std::chrono::seconds kWindow{15};

  // Logs the slowest match while it is over the tick's budget, at most once in a window.
  void record(std::string_view match, std::size_t game, const engine::TickTiming& timing,
              engine::Duration overhead, Time end);
  // The highest mean in the window before `now`, or zeros if there was none. Reading changes
  // nothing, so scrapers do not disturb each other.
  [[nodiscard]] MatchCost slowest(Time now) const;
  [[nodiscard]] std::size_t matches_tracked() const;

 private:
  struct Sum {
    MatchCost cost;
    int ticks = 0;
    Time last;
  };
  // By a hash of the match's id.
  struct alignas(64) Shard {
    mutable std::mutex mutex;
    std::map<std::string, Sum, std::less<>> sums;
  };
  struct Second {
    Time start;
    MatchCost slowest;
  };

  void compare(MatchCost mean, Time now);

  std::array<Shard, 256> shards_;
  mutable std::mutex mutex_;
  std::array<Second, kWindow.count()> seconds_;
  Time next_warning_;
};

}  // namespace redoubt::telemetry
