#include "server/telemetry/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace redoubt::telemetry {

std::string to_chrome_trace(std::span<const engine::TickTiming> ticks) {
  const auto for_each_task = [&](const auto& visit) {
    for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
      for (const engine::StageTiming& stage : ticks[tick].stages) {
        for (const engine::TaskTiming& task : stage.tasks) visit(tick, stage.name, task);
      }
    }
  };
  const auto microseconds = [](engine::Duration duration) {
    return std::chrono::duration<double, std::micro>(duration).count();
  };

  auto origin = engine::Clock::time_point::max();
  for_each_task([&](std::size_t, std::string_view, const engine::TaskTiming& task) {
    origin = std::min(origin, task.start);
  });
  std::string json = R"({"displayTimeUnit":"ms","traceEvents":[)";
  std::string_view separator = "\n";
  for_each_task([&](std::size_t tick, std::string_view stage, const engine::TaskTiming& task) {
    fmt::format_to(
        std::back_inserter(json),
        R"({}{{"name":"{}","ph":"X","ts":{:.3f},"dur":{:.3f},"pid":1,"tid":{},"args":{{"tick":{}}}}})",
        separator, stage, microseconds(task.start - origin), microseconds(task.end - task.start),
        task.worker, tick);
    separator = ",\n";
  });
  return json + "\n]}\n";
}

}  // namespace redoubt::telemetry
