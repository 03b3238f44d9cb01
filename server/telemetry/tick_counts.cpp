#include "server/telemetry/tick_counts.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

namespace redoubt::telemetry {
namespace {

using engine::Duration;

constexpr std::size_t kShards = 32;

std::int64_t nanoseconds(Duration duration) {
  return std::chrono::nanoseconds(std::max(duration, Duration{})).count();
}

// Finer tasks than this many do not lower the mean, so a ratio means the same for any stage.
constexpr std::ptrdiff_t kMostTasksCounted = 64;

// The longest task over the mean one, in the stage that had most work among those that were split.
std::optional<std::int64_t> imbalance_percent(const engine::TickTiming& timing) {
  const engine::StageTiming* heaviest = nullptr;
  for (const engine::StageTiming& stage : timing.stages) {
    const Duration to_beat = heaviest != nullptr ? heaviest->work : Duration{};
    if (stage.tasks.size() > 1 && stage.work > to_beat) heaviest = &stage;
  }
  if (heaviest == nullptr) return std::nullopt;
  Duration longest{};
  for (const engine::TaskTiming& task : heaviest->tasks) {
    longest = std::max(longest, task.end - task.start);
  }
  return 100 * std::min(std::ssize(heaviest->tasks), kMostTasksCounted) * longest / heaviest->work;
}

}  // namespace

TickCounts& TickCounts::operator+=(const TickCounts& other) {
  late += other.late;
  skipped += other.skipped;
  tiles_rebuilt += other.tiles_rebuilt;
  busy += other.busy;
  games.resize(other.games.size());
  for (std::size_t game = 0; game < games.size(); ++game) {
    auto& [wall, stages] = games[game];
    wall += other.games[game].wall;
    stages.resize(other.games[game].stages.size());
    for (std::size_t i = 0; i < stages.size(); ++i) stages[i] += other.games[game].stages[i];
  }
  lateness += other.lateness;
  update += other.update;
  barrier_wait += other.barrier_wait;
  imbalance += other.imbalance;
  return *this;
}

TickCounter::TickCounter(std::vector<GameStages> games)
    : games_(std::move(games)), shards_(kShards) {
  for (Shard& shard : shards_) {
    for (const GameStages& game : games_) {
      shard.counts.games.emplace_back().stages.resize(game.stages.size());
    }
  }
}

void TickCounter::record(const engine::TickTiming& timing, const TickNotes& notes) {
  const Duration overhead = std::max(notes.overhead, Duration{});
  const std::size_t game =
      notes.game.empty()
          ? 0
          : std::ranges::find(games_, notes.game, &GameStages::game) - games_.begin();
  slowest_->record(notes.match, game, timing, overhead, notes.end);

  auto& [mutex, counts] = own_shard();
  const std::scoped_lock lock(mutex);
  counts.late += notes.late ? 1 : 0;
  counts.tiles_rebuilt += notes.tiles_rebuilt;
  counts.busy += timing.work + overhead;
  counts.update.add(nanoseconds(timing.wall + overhead));
  counts.lateness.add(nanoseconds(notes.lateness));
  auto& [wall, stages] = counts.games.at(game);
  wall.add(nanoseconds(timing.wall));
  for (std::size_t i = 0; i < timing.stages.size(); ++i) {
    stages.at(i).add(nanoseconds(timing.stages[i].wall));
  }
  if (notes.threads == 1) return;
  counts.barrier_wait.add(nanoseconds((timing.wall * notes.threads) - timing.work));
  if (const auto percent = imbalance_percent(timing)) counts.imbalance.add(*percent);
}

void TickCounter::record_skipped(std::uint64_t ticks) {
  auto& [mutex, counts] = own_shard();
  const std::scoped_lock lock(mutex);
  counts.skipped += ticks;
  counts.late += ticks;
}

TickCounts TickCounter::total() const {
  TickCounts total;
  for (const Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    total += shard.counts;
  }
  return total;
}

TickCounter::Shard& TickCounter::own_shard() {
  static std::atomic<std::size_t> threads_seen = 0;
  thread_local const std::size_t own = threads_seen++ % kShards;
  return shards_[own];
}

}  // namespace redoubt::telemetry
