#include "server/telemetry/slowest_match.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "shared/core/ids.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::telemetry {
namespace {

constexpr engine::Duration kBudget = engine::Duration(std::chrono::seconds(1)) / kTicksPerSecond;

MatchCost mean_of(MatchCost sum, int ticks) {
  sum.update /= ticks;
  sum.tick /= ticks;
  for (MatchCost::Stage& stage : sum.stages) stage.wall /= ticks;
  return sum;
}

void warn_of(const MatchCost& cost) {
  const auto ms = [](engine::Duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
  };
  MatchCost::Stage slowest{"outside the stages", cost.update - cost.tick};
  for (const MatchCost::Stage& stage : cost.stages) {
    if (stage.wall > slowest.wall) slowest = stage;
  }
  log::warn(
      log::MatchId{cost.match},
      "slow: a tick takes {:.1f} ms, over the budget of {:.1f} ms; slowest part: {}, {:.1f} ms",
      ms(cost.update), ms(kBudget), slowest.name, ms(slowest.wall));
}

}  // namespace

void SlowestMatch::record(std::string_view match, std::size_t game,
                          const engine::TickTiming& timing, engine::Duration overhead, Time end) {
  auto& [mutex, sums] = shards_[std::hash<std::string_view>{}(match) % shards_.size()];
  std::unique_lock lock(mutex);
  auto found = sums.find(match);
  if (found == sums.end()) {
    std::erase_if(sums, [&](const auto& each) { return end - each.second.last > kWindow; });
    found = sums.emplace(match, Sum{{std::string(match), game}}).first;
  }
  auto& [sum, ticks, last] = found->second;
  last = end;
  sum.update += timing.wall + overhead;
  sum.tick += timing.wall;
  sum.stages.resize(timing.stages.size());
  for (std::size_t i = 0; i < timing.stages.size(); ++i) {
    sum.stages[i] = {timing.stages[i].name, sum.stages[i].wall + timing.stages[i].wall};
  }
  if (std::cmp_less(++ticks, kTicksPerSecond) && sum.update < std::chrono::seconds(1)) return;

  MatchCost mean = mean_of(std::move(sum), ticks);
  sums.erase(found);
  lock.unlock();
  compare(std::move(mean), end);
}

void SlowestMatch::compare(MatchCost mean, Time now) {
  const auto start = std::chrono::floor<std::chrono::seconds>(now);
  const bool is_over_budget = mean.update > kBudget;
  std::unique_lock lock(mutex_);
  Second& second = seconds_.at(start.time_since_epoch().count() % kWindow.count());
  if (second.start < start || mean.update > second.slowest.update) {
    second = {start, std::move(mean)};
  }
  if (!is_over_budget || now < next_warning_) return;
  next_warning_ = now + kWindow;
  lock.unlock();
  warn_of(slowest(now));
}

MatchCost SlowestMatch::slowest(Time now) const {
  const std::scoped_lock lock(mutex_);
  MatchCost worst;
  for (const auto& [start, cost] : seconds_) {
    if (now - start < kWindow && cost.update > worst.update) worst = cost;
  }
  return worst;
}

std::size_t SlowestMatch::matches_tracked() const {
  std::size_t count = 0;
  for (const Shard& shard : shards_) {
    const std::scoped_lock lock(shard.mutex);
    count += shard.sums.size();
  }
  return count;
}

}  // namespace redoubt::telemetry
