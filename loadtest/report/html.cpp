#include "loadtest/report/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "loadtest/report/threshold.hpp"
#include "shared/core/html.hpp"

namespace redoubt::loadtest {
namespace {

constexpr double kTickBudgetMs = 1000.0 / 30;
// With the rest as one more, as many as a chart has colours.
constexpr std::size_t kStagesDrawn = 7;

using html::cards;
using html::element;
using html::row;

std::string utc_of(double unix_s) {
  using namespace std::chrono;
  const sys_seconds time{seconds(std::llround(unix_s))};
  const year_month_day date(floor<days>(time));
  const hh_mm_ss of_day(time - floor<days>(time));
  return fmt::format("{}-{:02}-{:02} {:02}:{:02} UTC", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     of_day.hours().count(), of_day.minutes().count());
}

std::string heading(const Report& report) {
  const std::string title = "Load test" + (report.scenario.empty() ? "" : " " + report.scenario);
  const Verdict verdict = verdict_of(report);
  std::string html = element("title", title + ": " + name_of(verdict)) + "\n<h1>" +
                     element("span", title + ": ") +
                     element("span", name_of(verdict), name_of(verdict)) + "</h1>\n";
  html += element(
      "p",
      fmt::format(
          "Load: {}. Measured for {:.0f} s{}{}, from {}, with seed {}.", report.load,
          report.duration_s,
          report.warm_up_s > 0 ? fmt::format(" after a warm-up of {:g} s", report.warm_up_s) : "",
          report.cut_short ? " and cut short" : "", utc_of(report.started_unix_s), report.seed));
  html += "<ul>\n";
  if (verdict == Verdict::invalid)
    html += element("li", "A load tester lagged, so these figures are not the server's", "invalid");
  for (const std::string& fault : faults_of(report)) html += element("li", fault, "failed");
  for (const auto& [condition, held, finding] : threshold_results(report)) {
    if (held)
      html += element("li", fmt::format("threshold {} held: {}", condition, finding), "passed");
  }
  return html + "</ul>\n";
}

std::string tiles(const Report& report, const std::vector<Figure>& figures) {
  std::string html = "<div class='tiles'>";
  const auto tile = [&](const char* label, const Figure& figure, int digits, const char* unit) {
    if (!figure.measured) return;
    html +=
        fmt::format("<div>{}{:.{}f}{}</div>", element("small", label), figure.value, digits, unit);
  };
  const Stats& stats = report.stats;
  tile("Clients", figure_in(figures, "clients"), 0, "");
  tile("Faults", {.value = static_cast<double>(stats.errors + stats.disconnects + stats.desyncs)},
       0, "");
  tile("Command latency, p99", figure_in(figures, "command_latency_ms.p99"), 1, " ms");
  tile("Late ticks", figure_in(figures, "server.late_ticks_percent"), 2, "%");
  tile("Server CPU", figure_in(figures, "server.cpu_cores"), 2, " cores");
  tile("Server memory", figure_in(figures, "server.memory_mb"), 0, " MB");
  return html + "</div>\n";
}

// Draws charts of one timeline.
struct Plotter {
  struct Line {
    std::string series;
    std::string name;
    double scale = 1;
  };

  const Timeline& timeline;
  const std::vector<std::string>& thresholds;

  // Nothing, if the timeline has none of the series. An upper bound on `figure` is drawn too.
  [[nodiscard]] std::string chart(const char* title, const char* unit,
                                  std::initializer_list<Line> lines,
                                  const std::string& figure = "") const {
    LineChart chart{
        .title = title, .x_axis = "seconds", .y_axis = unit, .style = ChartStyle::plain};
    for (const auto& [series, name, scale] : lines) {
      if (!timeline.contains(series)) continue;
      chart.lines.push_back({name, timeline.at(series)});
      for (ChartPoint& point : chart.lines.back().points) point.y *= scale;
      if (chart.lines.back().points.size() < 4) chart.style = ChartStyle::marked;
    }
    for (const std::string& text : thresholds) {
      const Threshold threshold = parse_threshold(text).value_or(Threshold{});
      if (threshold.key == figure && threshold.comparison.starts_with('<') && threshold.bound > 0)
        chart.limit = {"threshold", threshold.bound};
    }
    return chart.lines.empty() ? "" : to_svg(chart);
  }

  [[nodiscard]] std::string percentiles(const char* title, const std::string& key) const {
    return chart(title, "ms",
                 {{key + ".max", "max"}, {key + ".p99", "p99"}, {key + ".p50", "median"}},
                 key + ".p99");
  }
};

std::string client_charts(const Report& report) {
  const Plotter plot{report.timeline, report.thresholds};
  return element("h2", "What the bots saw") +
         cards(plot.percentiles("Command latency", "command_latency_ms") +
               plot.percentiles("Gap between snapshots", "snapshot_gap_ms") +
               plot.chart("Load", "count",
                          {{"clients", "clients"},
                           {"commands_per_s", "commands a second"},
                           {"faults_per_s", "faults a second"}}) +
               plot.chart("Traffic", "MB a second", {{"bytes_per_s", "received", 1e-6}}) +
               plot.percentiles("Time to join or return", "join_latency_ms") +
               plot.percentiles("Time out of play", "outage_ms") +
               plot.percentiles("Preview latency", "preview_latency_ms") +
               plot.percentiles("Page and texture fetches", "fetch_latency_ms") +
               plot.percentiles("The load tester's own lag", "generator_lag_ms"));
}

std::string stage_chart(const ServerReport& server) {
  LineChart chart{"Stages of one match's tick, on average", "seconds",          "ms", {},
                  ChartLimit{"budget", kTickBudgetMs},      ChartStyle::stacked};
  Report alone;
  alone.servers.push_back(server);
  for (const StageCost& cost : stage_costs(figures_of(alone))) {
    const auto series = server.timeline.find("stage_ms." + cost.name);
    if (series == server.timeline.end()) continue;
    if (chart.lines.size() <= kStagesDrawn) {
      chart.lines.push_back({cost.name, series->second});
      continue;
    }
    ChartLine& rest = chart.lines.back();
    rest.name = "the rest";
    for (std::size_t i = 0; i < std::min(rest.points.size(), series->second.size()); ++i)
      rest.points[i].y += series->second[i].y;
  }
  return chart.lines.empty() ? "" : to_svg(chart);
}

std::string server_charts(const ServerReport& server, const Report& report) {
  const Plotter plot{server.timeline, report.thresholds};
  return element("h2", "What the server at " + server.address + " measured") +
         cards(stage_chart(server) +
               plot.chart("One match's tick", "ms",
                          {{"tick_ms.mean", "mean"}, {"tick_ms.p99", "p99"}},
                          "server.tick_ms.p99") +
               plot.chart("Late ticks", "percent", {{"late_ticks_percent", "late or skipped"}},
                          "server.late_ticks_percent") +
               plot.chart("CPU", "cores", {{"cpu_cores", "busy"}}, "server.cpu_cores") +
               plot.chart("Memory", "MB", {{"memory_mb", "resident"}}, "server.memory_mb"));
}

std::string tables(const std::vector<Figure>& figures) {
  std::string html = "<table>" + row("th", {"Figure", "Value"});
  for (const Figure& figure : figures) {
    if (figure.measured && !figure.key.starts_with(kStagePrefix))
      html += row("td", {figure.key, figure.text()});
  }
  const std::vector<StageCost> stages = stage_costs(figures);
  if (!stages.empty()) html += "</table><table>" + row("th", {"Stage", "Mean, ms", "p99, ms"});
  for (const auto& [name, mean_ms, p99_ms] : stages)
    html += row("td",
                {name, fmt::format("{:.4f}", mean_ms.value), fmt::format("{:.4f}", p99_ms.value)});
  return element("h2", "Figures") + cards(html + "</table>");
}

std::string provenance(const Report& report) {
  std::string html = element("h2", "Hardware and versions") + "<ul>\n";
  for (const Generator& generator : report.generators) {
    html += element("li", fmt::format("redoubt-loadtest {} on {}", generator.version,
                                      describe(generator.machine)));
  }
  for (const ServerReport& server : report.servers)
    html += element("li", fmt::format("redoubt {} at {}", server.version, server.address));
  return html + "</ul>\n";
}

}  // namespace

std::string to_html(const Report& report) {
  const std::vector<Figure> figures = figures_of(report);
  std::string html =
      redoubt::html::head() + heading(report) + tiles(report, figures) + client_charts(report);
  for (const ServerReport& server : report.servers) html += server_charts(server, report);
  return html + tables(figures) + provenance(report) + "</html>\n";
}

}  // namespace redoubt::loadtest
