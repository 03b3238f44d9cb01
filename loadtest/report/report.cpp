#include "loadtest/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "loadtest/report/percentile.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

constexpr double kMaxGeneratorLagMs = 100;

constexpr std::array kServerKeys{
    "late_ticks_percent",    "tick_ms.mean", "tick_ms.p99", "memory_mb",
    "memory_growth_percent", "cpu_cores",    "threads"};

void add_server_figures(const std::vector<ServerReport>& servers, std::vector<Figure>& figures) {
  std::map<std::string, double> combined;
  for (const ServerReport& server : servers) {
    for (const auto& [key, value] : server.figures) {
      const auto [entry, is_first] = combined.emplace(key, value);
      if (is_first) continue;
      const bool adds_up = key == "cpu_cores" || key == "threads";
      entry->second = adds_up ? entry->second + value : std::max(entry->second, value);
    }
  }
  const std::string prefix(kServerPrefix);
  for (const char* key : kServerKeys) {
    const auto found = combined.extract(key);
    figures.push_back({prefix + key, found ? found.mapped() : 0, !found.empty()});
  }
  for (const auto& [key, value] : combined) {
    if ((prefix + key).starts_with(kStagePrefix)) figures.push_back({prefix + key, value});
  }
}

Figure percentile_of(const Report& report, const Percentile& percentile) {
  Figure figure{percentile.key(), 0, false};
  const double share = percentile.percent / 100;
  for (const auto& timing : kLatencies) {
    const LatencyHistogram& samples = report.stats.*timing.member;
    if (percentile.series == timing.key)
      return {figure.key, samples.quantile_ms(share), samples.count() > 0};
  }
  if (!percentile.series.starts_with(kServerPrefix)) return figure;
  const std::string series = percentile.series.substr(kServerPrefix.size());
  for (const ServerReport& server : report.servers) {
    if (const auto found = server.histograms.find(series); found != server.histograms.end()) {
      figure.value = std::max(figure.value, found->second.quantile_ms(share));
      figure.measured = true;
    } else if (server.figures.contains(series + ".p99")) {
      // It is from an older report, and may have been the worst.
      return {figure.key, 0, false};
    }
  }
  return figure;
}

void add_named_percentiles(const Report& report, std::vector<Figure>& figures) {
  for (const std::string& text : report.thresholds) {
    const auto percentile =
        parse_percentile(lower_case(trim(text.substr(0, text.find_first_of("<>=")))));
    if (!percentile || !percentile->is_valid()) continue;
    if (std::ranges::count(figures, percentile->key(), &Figure::key) > 0) continue;
    const auto p99 = std::ranges::find(figures, percentile->series + ".p99", &Figure::key);
    if (p99 != figures.end()) figures.insert(p99, percentile_of(report, *percentile));
  }
}

}  // namespace

bool Report::generators_kept_up() const {
  return std::ranges::all_of(
      generators, [](const Generator& one) { return one.lag_p99_ms <= kMaxGeneratorLagMs; });
}

std::string Figure::text() const { return measured ? fmt::format("{}", value) : "-"; }

std::vector<Figure> figures_of(const Report& report) {
  std::vector<Figure> figures;
  figures.reserve(kCounts.size());
  for (const auto& count : kCounts)
    figures.push_back({count.key, static_cast<double>(report.stats.*count.member)});
  for (const auto& [key, count] : report.stats.game_counts)
    figures.push_back({key, static_cast<double>(count)});
  figures.push_back({"duration_s", report.duration_s});
  for (const auto& timing : kLatencies) {
    const LatencyHistogram& samples = report.stats.*timing.member;
    const std::string key = timing.key;
    const bool measured = samples.count() > 0;
    figures.push_back({key + ".p50", samples.quantile_ms(0.5), measured});
    figures.push_back({key + ".p99", samples.quantile_ms(0.99), measured});
    figures.push_back({key + ".max", samples.max_ms, measured});
  }
  double busy_cores = 0;
  for (const Generator& generator : report.generators) busy_cores += generator.cpu_cores;
  figures.push_back({"generator_cpu_cores", busy_cores});
  add_server_figures(report.servers, figures);
  add_named_percentiles(report, figures);

  for (Figure& figure : figures) {
    const double parts = figure.key.starts_with(kStagePrefix) ? 1e4 : 1e3;
    if (figure.value != std::floor(figure.value))
      figure.value = std::round(figure.value * parts) / parts;
  }
  return figures;
}

Figure figure_in(const std::vector<Figure>& figures, const std::string& key) {
  const auto found = std::ranges::find(figures, key, &Figure::key);
  return found == figures.end() ? Figure{key, 0, false} : *found;
}

std::vector<StageCost> stage_costs(const std::vector<Figure>& figures) {
  std::vector<StageCost> costs;
  for (const Figure& figure : figures) {
    if (!figure.key.starts_with(kStagePrefix) || !figure.key.ends_with(".mean")) continue;
    const std::string stem = figure.key.substr(0, figure.key.rfind('.'));
    costs.push_back({stem.substr(stem.rfind('.') + 1), figure, figure_in(figures, stem + ".p99")});
  }
  std::ranges::stable_sort(costs, {}, [](const StageCost& cost) { return -cost.mean_ms.value; });
  return costs;
}

std::string to_table(const Report& report) {
  const std::vector<Figure> figures = figures_of(report);
  std::string table;
  for (const Figure& figure : figures) {
    if (figure.key.starts_with(report.servers.empty() ? kServerPrefix : kStagePrefix)) continue;
    table += fmt::format("{:<30}{:>12}\n", figure.key, figure.text());
  }
  const std::vector<StageCost> stages = stage_costs(figures);
  if (!stages.empty())
    table += fmt::format("\n{:<18}{:>12}{:>12}\n", "server.stage_ms", "mean", "p99");
  for (const auto& [name, mean_ms, p99_ms] : stages)
    table += fmt::format("{:<18}{:>12.4f}{:>12.4f}\n", name, mean_ms.value, p99_ms.value);
  return table;
}

}  // namespace redoubt::loadtest
