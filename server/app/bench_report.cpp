#include "server/app/bench_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "shared/platform/process.hpp"

namespace redoubt::app {
namespace {

using Json = nlohmann::ordered_json;

double to_ms(engine::Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

template <class Pick>
Quantiles quantiles(const std::vector<engine::TickTiming>& timings, Pick pick) {
  std::vector<double> ms;
  ms.reserve(timings.size());
  for (const engine::TickTiming& timing : timings) ms.push_back(to_ms(pick(timing)));
  std::ranges::sort(ms);
  const double total = std::accumulate(ms.begin(), ms.end(), 0.0);
  return {total / static_cast<double>(ms.size()), ms[ms.size() / 2], ms[ms.size() * 99 / 100],
          ms.back()};
}

void summarise(const std::vector<engine::TickTiming>& timings, BenchReport& report) {
  report.tick_ms = quantiles(timings, [](const auto& tick) { return tick.wall; });
  const engine::TickTiming& median = *std::ranges::find(
      timings, report.tick_ms.p50, [](const auto& tick) { return to_ms(tick.wall); });
  report.work_ms = to_ms(median.work);
  report.span_ms = to_ms(median.span);
  report.wait_ms = to_ms((median.wall * report.threads) - median.work);
  for (std::size_t i = 0; i < median.stages.size(); ++i) {
    report.stages.push_back(
        {median.stages[i].name,
         quantiles(timings, [i](const auto& tick) { return tick.stages[i].wall; }),
         quantiles(timings, [i](const auto& tick) { return tick.stages[i].work; }).p50,
         quantiles(timings, [i](const auto& tick) { return tick.stages[i].span; }).p50});
  }
}

}  // namespace

BenchReport measure(Scene& scene, Tick ticks, const engine::Schedule& schedule, int threads,
                    std::vector<engine::TickTiming>& timings, Keep keep) {
  const game::Game& game = scene.game();
  const game::Tally before = game.state().tally;
  const std::uint64_t bytes_before = scene.bytes_published();
  BenchReport report{.threads = threads, .enemies_min = SIZE_MAX, .bodies_awake_min = SIZE_MAX};
  for (Tick tick = 0; tick < ticks; ++tick) {
    for (engine::StageTiming& stage : timings.emplace_back(scene.tick(schedule)).stages) {
      if (keep == Keep::totals) stage.tasks = std::vector<engine::TaskTiming>();
    }
    const game::Census census = game.census();
    report.enemies_min = std::min(report.enemies_min, census.enemies);
    report.bodies_awake_min = std::min(report.bodies_awake_min, census.bodies_awake);
  }
  summarise(timings, report);
  const game::Tally& after = game.state().tally;
  report.tally = {.kills = after.kills - before.kills,
                  .shots = after.shots - before.shots,
                  .blasts = after.blasts - before.blasts,
                  .tiles_rebuilt = after.tiles_rebuilt - before.tiles_rebuilt};
  report.bytes_published = scene.bytes_published() - bytes_before;
  report.state_hash = game.state_hash();
  report.peak_rss_mb = static_cast<double>(platform::peak_rss_bytes()) / 1e6;
  return report;
}

std::string to_json(const BenchReport& report) {
  Json stages = Json::object();
  for (const StageReport& stage : report.stages) {
    stages[std::string(stage.name)] = {{"p50", stage.wall_ms.p50},
                                       {"p99", stage.wall_ms.p99},
                                       {"mean", stage.wall_ms.mean},
                                       {"work_ms", stage.work_ms},
                                       {"span_ms", stage.span_ms}};
  }
  const Quantiles& tick = report.tick_ms;
  const Json json{
      {"tick_ms", {{"mean", tick.mean}, {"p50", tick.p50}, {"p99", tick.p99}, {"max", tick.max}}},
      {"stages", stages},
      {"threads", report.threads},
      {"work_ms", report.work_ms},
      {"span_ms", report.span_ms},
      {"wait_ms", report.wait_ms},
      {"enemies_min", report.enemies_min},
      {"bodies_awake_min", report.bodies_awake_min},
      {"kills", report.tally.kills},
      {"shots", report.tally.shots},
      {"blasts", report.tally.blasts},
      {"tiles_rebuilt", report.tally.tiles_rebuilt},
      {"bytes_published", report.bytes_published},
      {"state_hash", fmt::format("{:016x}", report.state_hash)},
      {"peak_rss_mb", report.peak_rss_mb}};
  return json.dump() + "\n";
}

std::string to_table(const BenchReport& report) {
  std::string text =
      fmt::format("{:<10}{:>9}{:>9}{:>9}{:>9}\n", "ms", "p50", "p99", "work", "span");
  const auto add_row = [&](std::string_view name, const Quantiles& wall, double work, double span) {
    text += fmt::format("{:<10}{:>9.3f}{:>9.3f}{:>9.3f}{:>9.3f}\n", name, wall.p50, wall.p99, work,
                        span);
  };
  for (const StageReport& stage : report.stages)
    add_row(stage.name, stage.wall_ms, stage.work_ms, stage.span_ms);
  add_row("tick", report.tick_ms, report.work_ms, report.span_ms);
  text += fmt::format(
      "\nworst tick {:.3f} ms; barrier wait {:.3f} ms over {} threads; work over span {:.1f}\n",
      report.tick_ms.max, report.wait_ms, report.threads, report.work_ms / report.span_ms);
  text += fmt::format(
      "at least {} enemies and {} awake bodies; {} shots, {} blasts, {} kills, {} tiles rebuilt\n",
      report.enemies_min, report.bodies_awake_min, report.tally.shots, report.tally.blasts,
      report.tally.kills, report.tally.tiles_rebuilt);
  text += fmt::format("{} bytes published; peak memory {:.0f} MB; state hash {:016x}\n",
                      report.bytes_published, report.peak_rss_mb, report.state_hash);
  return text;
}

}  // namespace redoubt::app
