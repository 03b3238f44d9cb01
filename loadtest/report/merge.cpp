#include "loadtest/report/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

Timeline delayed(Timeline timeline, double delay_s) {
  for (auto& [name, points] : timeline) {
    for (ChartPoint& point : points) point.x += delay_s;
  }
  return timeline;
}

// Each point of the later series covers the interval that ends at it. The first starts at `from_s`.
void overlay(std::vector<ChartPoint>& points, const std::vector<ChartPoint>& later, double from_s,
             bool adds_up) {
  // Runs that end together never do so to the millisecond.
  constexpr double kSlackS = 0.5;
  for (ChartPoint& point : points) {
    const auto over = std::ranges::lower_bound(later, point.x - kSlackS, {}, &ChartPoint::x);
    if (point.x - kSlackS <= from_s || over == later.end()) continue;
    point.y = adds_up ? point.y + over->y : std::max(point.y, over->y);
  }
  const double covered_s = points.empty() ? -1 : points.back().x + kSlackS;
  points.insert(points.end(), std::ranges::upper_bound(later, covered_s, {}, &ChartPoint::x),
                later.end());
}

void add_later(Report& merged, const Report& later) {
  const double delay_s = later.started_unix_s - merged.started_unix_s;
  merged.stats.add(later.stats);
  merged.duration_s = std::max(merged.duration_s, later.duration_s);
  merged.cut_short = merged.cut_short || later.cut_short;
  merged.generators.insert(merged.generators.end(), later.generators.begin(),
                           later.generators.end());
  for (const auto& [name, points] : delayed(later.timeline, delay_s))
    overlay(merged.timeline[name], points, delay_s, name.find("_ms.") == std::string::npos);
  for (const std::string& threshold : later.thresholds) {
    if (std::ranges::count(merged.thresholds, threshold) == 0)
      merged.thresholds.push_back(threshold);
  }
  for (ServerReport server : later.servers) {
    if (std::ranges::count(merged.servers, server.address, &ServerReport::address) > 0) continue;
    server.timeline = delayed(std::move(server.timeline), delay_s);
    merged.servers.push_back(std::move(server));
  }
}

}  // namespace

Result<Report> merge(const std::vector<Report>& reports) {
  std::set<std::pair<double, std::uint64_t>> runs;
  std::multimap<double, const Report*> by_start;
  std::map<std::string, int> loads;
  std::set<std::string> games;
  for (const Report& report : reports) {
    if (!runs.emplace(report.started_unix_s, report.stats.bytes_received).second)
      return fail("", "two of the reports are of the same run", "give each once");
    by_start.emplace(report.started_unix_s, &report);
    ++loads[report.load];
    std::string_view names = report.game;
    while (!names.empty()) {
      const std::string_view name = take_word(names);
      games.emplace(name.substr(0, name.find(',')));
    }
  }

  Report merged = *by_start.extract(by_start.begin()).mapped();
  for (const auto& [start, later] : by_start) add_later(merged, *later);
  merged.game = fmt::format("{}", fmt::join(games, ", "));
  merged.load.clear();
  for (const auto& [load, times] : loads) {
    if (!merged.load.empty()) merged.load += "; and ";
    merged.load += (times > 1 ? std::to_string(times) + " times " : "") + load;
  }
  return merged;
}

}  // namespace redoubt::loadtest
