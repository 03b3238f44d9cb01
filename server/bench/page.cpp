#include "server/bench/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "server/bench/sweep_report.hpp"
#include "shared/core/chart.hpp"
#include "shared/core/html.hpp"
#include "shared/platform/machine.hpp"

namespace redoubt::bench {
namespace {

using html::element;

// With the rest as one more, as many as a chart has colours.
constexpr std::size_t kStagesDrawn = 7;

std::vector<std::uint32_t> evenly_up_to(int most) {
  std::set<std::uint32_t> counts{1};
  for (std::size_t step = 1; step < kMaxSweepValues; ++step)
    counts.insert(std::max<std::size_t>(1, most * step / (kMaxSweepValues - 1)));
  return {counts.begin(), counts.end()};
}

std::string table_of(const Sweep& sweep, std::span<const SweepPoint> points) {
  std::string table = "<table>" + html::row("th", {"", "Median, ms", "p99, ms", "Spread",
                                                   "Work / span", "Speed-up"});
  for (const SweepPoint& point : points) {
    const BenchReport& report = point.report;
    table += html::row("td", {label_of(sweep, point), fmt::format("{:.2f}", report.tick_ms.p50),
                              fmt::format("{:.2f}", report.tick_ms.p99), spread_text(point),
                              fmt::format("{:.1f}", report.work_over_span), speed_up_text(point)});
  }
  return table + "</table>\n";
}

LineChart speed_up_curve(std::span<const SweepPoint> points) {
  LineChart chart{.title = "Speed-up over one thread",
                  .x_axis = "Threads",
                  .y_axis = "Speed-up",
                  .lines = {{.name = "measured"}, {.name = "linear", .dashed = true}}};
  for (const SweepPoint& point : points) {
    const auto threads = static_cast<double>(point.run.threads);
    chart.lines[0].points.push_back({threads, point.speed_up});
    chart.lines[1].points.push_back({threads, threads});
  }
  return chart;
}

std::string name_of_thread(int worker, int threads) {
  if (worker == 0) return "ticking";
  return worker < threads ? fmt::format("worker {}", worker) : "publisher";
}

Timeline timeline_of(const engine::TickTiming& tick, const BenchRun& run) {
  std::vector<engine::StageTiming> stages = tick.stages;
  std::ranges::sort(stages, std::greater(), &engine::StageTiming::work);
  auto origin = engine::Clock::time_point::max();
  int lanes = run.threads;
  for (const engine::StageTiming& stage : stages) {
    for (const engine::TaskTiming& task : stage.tasks) {
      origin = std::min(origin, task.start);
      lanes = std::max(lanes, task.worker + 1);
    }
  }

  Timeline chart{.title = fmt::format("The median tick under {}", run.schedule.name),
                 .axis = "Time (ms)"};
  for (int worker = 0; worker < lanes; ++worker)
    chart.lanes.push_back(name_of_thread(worker, run.threads));
  for (const engine::StageTiming& stage : stages) {
    if (chart.series.size() <= kStagesDrawn)
      chart.series.emplace_back(chart.series.size() < kStagesDrawn ? stage.name : "other stages");
    for (const engine::TaskTiming& task : stage.tasks) {
      chart.spans.push_back({static_cast<std::size_t>(task.worker), chart.series.size() - 1,
                             to_ms(task.start - origin), to_ms(task.end - origin)});
    }
  }
  return chart;
}

}  // namespace

Result<Comparison> compare_models(const BenchRun& run, int rounds, const SweepProgress& progress) {
  Comparison comparison{
      .schedules = {.base = run,
                    .schedules = {engine::kSchedules.begin(), engine::kSchedules.end()}},
      .threads = {.base = run, .threads = evenly_up_to(run.threads)}};
  auto by_schedule = run_sweep(comparison.schedules, rounds, progress);
  if (!by_schedule) return fail(by_schedule.error());
  auto by_threads = run_sweep(comparison.threads, rounds, progress);
  if (!by_threads) return fail(by_threads.error());
  std::vector<SweepPoint> all = comparison.by_schedule = std::move(*by_schedule);
  comparison.by_threads = std::move(*by_threads);
  all.insert(all.end(), comparison.by_threads.begin(), comparison.by_threads.end());
  if (const Result<> same = check_hashes(all); !same) return fail(same.error());

  BenchRun traced = run;
  traced.ticks = std::min(run.ticks, kTicksPerSecond);
  std::vector<engine::TickTiming> ticks;
  if (const auto report = measure(traced, &ticks); !report) return fail(report.error());
  std::ranges::sort(ticks, {}, &engine::TickTiming::wall);
  comparison.median_tick = std::move(ticks[ticks.size() / 2]);
  return comparison;
}

std::string to_html(const Comparison& comparison) {
  const auto& [schedules, by_schedule, threads, by_threads, median_tick] = comparison;
  const BenchRun& run = schedules.base;
  const platform::Machine machine = platform::this_machine();
  const std::string title = "Threading models on this machine";
  return html::head() + element("title", title) + element("h1", title) +
         element("p", fmt::format("Redoubt {} on {}.", version(), describe(machine))) +
         element(
             "p",
             fmt::format(
                 "Scene {}, with seed {}. Each figure is the median of {} rounds of {} ticks. "
                 "Every run ended with the state hash {:016x}.",
                 title_of(schedules), run.scene.seed, by_schedule.front().mean_ms_by_round.size(),
                 run.ticks, by_schedule.front().report.state_hash)) +
         element("h2", "Schedules") +
         html::cards(to_svg(schedules, by_schedule, machine.cores) +
                     table_of(schedules, by_schedule)) +
         element("h2", "Threads") +
         html::cards(to_svg(speed_up_curve(by_threads)) + table_of(threads, by_threads)) +
         element("p", kSweepLegend) + element("h2", "One tick") +
         html::cards(to_svg(timeline_of(median_tick, run))) + "</html>\n";
}

}  // namespace redoubt::bench
