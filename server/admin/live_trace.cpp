#include "server/admin/live_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "server/telemetry/trace.hpp"

namespace redoubt::admin {
namespace {

struct Series {
  std::string_view name;
  std::vector<double> wall_ms;
  double work_ms = 0;

  template <class Timing>
  void add(const Timing& timing) {
    using Milliseconds = std::chrono::duration<double, std::milli>;
    wall_ms.push_back(Milliseconds(timing.wall).count());
    work_ms += Milliseconds(timing.work).count();
  }
  [[nodiscard]] double total_ms() const { return std::reduce(wall_ms.begin(), wall_ms.end()); }
};

// Stage names come from the game's code, and need no escaping.
std::string to_json(Series series) {
  std::vector<double>& ms = series.wall_ms;
  std::ranges::sort(ms);
  const auto count = static_cast<double>(ms.size());
  return fmt::format(
      R"({{"stage":"{}","mean_ms":{:.3f},"p50_ms":{:.3f},"p99_ms":{:.3f},"max_ms":{:.3f},"work_ms":{:.3f}}})",
      series.name, series.total_ms() / count, ms[ms.size() / 2], ms[ms.size() * 99 / 100],
      ms.back(), series.work_ms / count);
}

}  // namespace

std::string to_live_trace(std::span<const engine::TickTiming> ticks) {
  Series whole{"tick"};
  std::vector<Series> stages;
  for (const engine::TickTiming& tick : ticks) {
    whole.add(tick);
    for (const engine::StageTiming& stage : tick.stages) {
      auto found = std::ranges::find(stages, stage.name, &Series::name);
      if (found == stages.end()) found = stages.insert(found, {stage.name});
      found->add(stage);
    }
  }
  std::ranges::stable_sort(stages, std::greater(), &Series::total_ms);

  std::string summary =
      fmt::format(R"("summary":{{"ticks":{},"stages":[{})", ticks.size(), to_json(whole));
  for (const Series& stage : stages) summary += "," + to_json(stage);
  return telemetry::to_chrome_trace(ticks).insert(1, summary + "]},");
}

}  // namespace redoubt::admin
