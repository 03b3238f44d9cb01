#include "loadtest/report/compare.hpp"

#include <fmt/format.h>

#include <cmath>

#include "loadtest/report/threshold.hpp"

namespace redoubt::loadtest {
namespace {

std::string comparison_row(std::string_view name, std::string_view before, std::string_view after,
                           std::string_view change = "") {
  std::string line = fmt::format("{:<32}{:>13}{:>13}{:>11}", name, before, after, change);
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

std::string change_between(const Figure& before, const Figure& after) {
  if (!before.measured || !after.measured || before.value == after.value) return "";
  if (before.value <= 0) return fmt::format("{:+.4g}", after.value - before.value);
  return fmt::format("{:+.1f}%", 100 * ((after.value / before.value) - 1));
}

std::string worst_stage_regression(const std::vector<Figure>& before,
                                   const std::vector<Figure>& after) {
  std::string finding;
  double most_ms = 0;
  for (const auto& [name, mean_ms, p99_ms] : stage_costs(after)) {
    const Figure old_ms = figure_in(before, mean_ms.key);
    if (!old_ms.measured || mean_ms.value - old_ms.value <= most_ms) continue;
    most_ms = mean_ms.value - old_ms.value;
    finding = fmt::format("The stage that slowed most is {}: by {:.4f} ms a tick ({}).\n", name,
                          most_ms, change_between(old_ms, mean_ms));
  }
  return finding;
}

std::string machines_of(const Report& report) {
  std::string text;
  for (const Generator& generator : report.generators)
    text += (text.empty() ? "" : "; ") + describe(generator.machine);
  return text;
}

std::string caveats(const Report& before, const Report& after) {
  std::string text;
  const auto note = [&](const char* what, const std::string& one, const std::string& other) {
    if (one != other) text += fmt::format("The {} differ:\n  {}\n  {}\n", what, one, other);
  };
  note("games", before.game, after.game);
  note("loads", before.load, after.load);
  note("load testers' machines", machines_of(before), machines_of(after));
  if (std::abs(before.duration_s - after.duration_s) > 0.05 * before.duration_s)
    text += "The durations differ, so the counts do too.\n";
  if (!before.generators_kept_up() || !after.generators_kept_up())
    text += "A load tester lagged, so its figures are not the server's.\n";
  return text;
}

}  // namespace

std::string compare(const Report& before, const Report& after) {
  // Each gets the percentiles that either's thresholds name.
  const auto figures_with = [](Report report, const Report& other) {
    report.thresholds.insert(report.thresholds.end(), other.thresholds.begin(),
                             other.thresholds.end());
    return figures_of(report);
  };
  const std::vector<Figure> old_figures = figures_with(before, after);
  const std::vector<Figure> new_figures = figures_with(after, before);
  std::string table = comparison_row("", "before", "after", "change");
  table += comparison_row("verdict", name_of(verdict_of(before)), name_of(verdict_of(after)));
  for (const Figure& now : new_figures) {
    const Figure then = figure_in(old_figures, now.key);
    const bool is_detail = now.key.starts_with(kStagePrefix) && !now.key.ends_with(".mean");
    if (is_detail || (!then.measured && !now.measured)) continue;
    table += comparison_row(now.key, then.text(), now.text(), change_between(then, now));
  }
  const std::string notes =
      worst_stage_regression(old_figures, new_figures) + caveats(before, after);
  return notes.empty() ? table : table + '\n' + notes;
}

}  // namespace redoubt::loadtest
