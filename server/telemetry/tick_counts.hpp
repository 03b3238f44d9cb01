// Tick histograms. Several threads record thousands of very short ticks a second, so each thread
// has its own counts, which are summed only at a scrape.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "server/engine/timing.hpp"
#include "server/telemetry/slowest_match.hpp"
#include "shared/core/histogram.hpp"

namespace redoubt::telemetry {

// The names must outlive what they are given to.
struct GameStages {
  std::string_view game;
  std::vector<std::string_view> stages;
};

// What is known of a tick beyond its timing.
struct TickNotes {
  bool late = false;            // it ended after the next was due
  engine::Duration lateness{};  // from when it was due until it began
  engine::Duration overhead{};  // the rest of the update: inbox, answers, hash, checkpoint
  int threads = 1;              // that it could spread over
  std::uint64_t tiles_rebuilt = 0;
  std::string_view game;  // empty for the first
  std::string_view match;
  engine::Clock::time_point end;
};

inline constexpr auto kPercentBounds =
    std::to_array<std::int64_t>({110, 125, 150, 200, 300, 400, 600, 800, 1200, 1600, 3200, 6400});

struct GameTicks {
  NanosecondHistogram wall;
  std::vector<NanosecondHistogram> stages;
};

struct TickCounts {
  std::uint64_t late = 0;
  std::uint64_t skipped = 0;
  std::uint64_t tiles_rebuilt = 0;
  engine::Duration busy{};
  std::vector<GameTicks> games;
  NanosecondHistogram lateness;
  NanosecondHistogram update;  // the stages and the overhead
  // These two cover only multi-threaded ticks.
  NanosecondHistogram barrier_wait;
  Histogram<kPercentBounds> imbalance;

  TickCounts& operator+=(const TickCounts& other);
};

// Any thread may call every method.
class TickCounter {
 public:
  explicit TickCounter(std::vector<GameStages> games);

  [[nodiscard]] const std::vector<GameStages>& games() const { return games_; }
  // The timing has the stages of its game, in their order.
  void record(const engine::TickTiming& timing, const TickNotes& notes);
  // A skipped tick counts as late too.
  void record_skipped(std::uint64_t ticks);
  [[nodiscard]] TickCounts total() const;
  [[nodiscard]] MatchCost slowest_match(SlowestMatch::Time now) const {
    return slowest_->slowest(now);
  }

 private:
  // Only a scrape contends for the lock, unless there are more threads than shards.
  struct alignas(64) Shard {
    mutable std::mutex mutex;
    TickCounts counts;
  };

  [[nodiscard]] Shard& own_shard();

  std::vector<GameStages> games_;
  std::vector<Shard> shards_;
  std::unique_ptr<SlowestMatch> slowest_ = std::make_unique<SlowestMatch>();
};

}  // namespace redoubt::telemetry
