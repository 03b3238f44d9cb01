#include "server/bench/sweep_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "shared/core/chart.hpp"

namespace redoubt::bench {
namespace {

using Json = nlohmann::ordered_json;
using Points = std::span<const SweepPoint>;

constexpr int kProjectedThreads = 16;

// Which of a run's settings to name.
struct Naming {
  bool enemies = false;
  bool threads = false;
  bool schedule = false;
};

Naming swept(const Sweep& sweep) {
  return {!sweep.enemies.empty(), !sweep.threads.empty(), !sweep.schedules.empty()};
}

std::string name_of(const BenchRun& run, Naming naming) {
  std::vector<std::string> parts;
  if (naming.enemies) parts.push_back(with_commas(run.scene.enemies) + " enemies");
  if (naming.threads)
    parts.push_back(fmt::format("{} thread{}", run.threads, run.threads == 1 ? "" : "s"));
  if (naming.schedule) parts.emplace_back(run.schedule.name);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string table_of_stages(Points points) {
  std::string text = fmt::format("{:<10}", "mean ms");
  for (std::size_t i = 0; i < points.size(); ++i)
    text += fmt::format("{:>9}", fmt::format("#{}", i + 1));
  const std::vector<StageReport>& stages = points.front().report.stages;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    text += fmt::format("\n{:<10}", stages[i].name);
    for (const SweepPoint& point : points)
      text += fmt::format("{:>9.3f}", point.report.stages.at(i).wall_ms.mean);
  }
  return text + "\n";
}

BarChart bars_by_schedule(const Sweep& sweep, Points points) {
  BarChart chart{.title = title_of(sweep),
                 .axis = "Time of a tick (ms)",
                 .series = {"mean tick", "worst tick"}};
  for (const SweepPoint& point : points) {
    const Quantiles& ms = point.report.tick_ms;
    chart.groups.push_back({std::string(point.run.schedule.name), {ms.mean, ms.max}});
  }
  return chart;
}

// Brent's bound for a greedy scheduler, from the widest run that had a core for each thread.
ChartLine project(Points points, int cores) {
  const BenchReport* widest = &points.front().report;
  for (const SweepPoint& point : points) {
    if (point.run.threads <= cores) widest = &point.report;
  }
  ChartLine line{.name = "projected from work and span", .dashed = true};
  for (int threads = widest->threads; threads <= kProjectedThreads; ++threads) {
    line.points.push_back({static_cast<double>(threads),
                           widest->span_ms + ((widest->work_ms - widest->span_ms) / threads)});
  }
  return line;
}

LineChart lines(const Sweep& sweep, Points points, int cores) {
  const Naming varies = swept(sweep);
  LineChart chart{.title = title_of(sweep),
                  .x_axis = varies.enemies ? "Enemies" : "Threads",
                  .y_axis = "Median tick (ms)"};
  for (const SweepPoint& point : points) {
    std::string name = name_of(
        point.run, {.threads = varies.threads && varies.enemies, .schedule = varies.schedule});
    if (name.empty()) name = "measured";
    auto line = std::ranges::find(chart.lines, name, &ChartLine::name);
    if (line == chart.lines.end()) line = chart.lines.insert(line, {.name = name});
    const double x = varies.enemies ? point.run.scene.enemies : point.run.threads;
    line->points.push_back({x, point.report.tick_ms.p50});
  }
  if (varies.enemies) {
    chart.limit = {"30 Hz", 1000.0 / kTicksPerSecond};
  } else if (!varies.schedule && cores < kProjectedThreads) {
    chart.lines.push_back(project(points, cores));
  }
  return chart;
}

}  // namespace

std::string title_of(const Sweep& sweep) {
  const BenchRun& base = sweep.base;
  const Naming varies = swept(sweep);
  const std::string fixed =
      name_of(base, {!varies.enemies && base.scene.name != "stacks" && base.scene.name != "rally",
                     !varies.threads, !varies.schedule});
  const std::string what =
      base.dirty_tiles > 0 ? fmt::format("{} dirty tiles", base.dirty_tiles) : base.scene.name;
  return fixed.empty() ? what : what + ": " + fixed;
}

std::string label_of(const Sweep& sweep, const SweepPoint& point) {
  return name_of(point.run, swept(sweep));
}

std::string spread_text(const SweepPoint& point) {
  return point.mean_ms_by_round.size() > 1 ? fmt::format("{:.1f}%", 100 * point.spread()) : "-";
}

std::string speed_up_text(const SweepPoint& point) {
  std::string_view mark;
  if (point.is_within_noise == true) mark = "~";
  if (!point.is_within_noise && point.speed_up != 1) mark = "?";
  return fmt::format("{}{:.2f}", mark, point.speed_up);
}

Json to_json(Points points) {
  Json list = Json::array();
  for (const SweepPoint& point : points) {
    Json json{{"enemies", point.run.scene.enemies},
              {"schedule", point.run.schedule.name},
              {"speed_up", point.speed_up},
              {"within_noise", point.is_within_noise ? Json(*point.is_within_noise) : Json()},
              {"round_means_ms", point.mean_ms_by_round},
              {"spread", point.mean_ms_by_round.size() > 1 ? Json(point.spread()) : Json()}};
    json.update(to_json(point.report));
    if (point.report.rally) json.erase("enemies");
    json.erase("peak_rss_mb");  // it is the whole process's, and so the largest point's
    list.push_back(std::move(json));
  }
  Json json = provenance_of(points.front().run);
  json["rounds"] = points.front().mean_ms_by_round.size();
  json["sweep"] = list;
  return json;
}

std::string to_table(const Sweep& sweep, Points points) {
  std::vector<std::string> names;
  std::size_t width = 0;
  for (const SweepPoint& point : points) {
    names.push_back(fmt::format("#{:<3}{}", names.size() + 1, label_of(sweep, point)));
    width = std::max(width, names.back().size());
  }
  std::string text = fmt::format("{}\n\n{:{}}{:>11}{:>9}{:>9}{:>10}{:>8}{:>11}{:>10}  state hash\n",
                                 title_of(sweep), "", width, "ticks/min", "p50 ms", "p99 ms",
                                 "worst ms", "spread", "work/span", "speed-up");
  for (std::size_t i = 0; i < points.size(); ++i) {
    const BenchReport& report = points[i].report;
    text += fmt::format("{:{}}{:>11.0f}{:>9.2f}{:>9.2f}{:>10.2f}{:>8}{:>11.1f}{:>10}  {:016x}\n",
                        names[i], width, report.ticks_per_minute(), report.tick_ms.p50,
                        report.tick_ms.p99, report.tick_ms.max, spread_text(points[i]),
                        report.work_over_span, speed_up_text(points[i]), report.state_hash);
  }
  return fmt::format("{}\n{}\n{}\n", text, table_of_stages(points), kSweepLegend);
}

std::string to_svg(const Sweep& sweep, Points points, int cores) {
  const bool only_schedules = sweep.enemies.empty() && sweep.threads.empty();
  return only_schedules ? to_svg(bars_by_schedule(sweep, points))
                        : to_svg(lines(sweep, points, cores));
}

}  // namespace redoubt::bench
