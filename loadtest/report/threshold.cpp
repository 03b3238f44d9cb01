#include "loadtest/report/threshold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "loadtest/report/percentile.hpp"
#include "shared/core/text.hpp"

namespace redoubt::loadtest {
namespace {

constexpr std::string_view kSigns = "<>=";
constexpr std::array<std::string_view, 5> kComparisons{"<", "<=", ">", ">=", "=="};

// Each sign of a comparison admits one outcome.
char sign_of(double value, double bound) {
  if (value < bound) return '<';
  return value > bound ? '>' : '=';
}

std::string why_unmeasured(const std::string& key, const std::vector<Figure>& figures) {
  const std::optional<Percentile> percentile = parse_percentile(key);
  if (percentile && figure_in(figures, percentile->series + ".p99").measured)
    return "a report older than version 3 keeps only the server's mean and p99";
  return "it was not measured";
}

ThresholdResult evaluate(const std::string& text, const std::vector<Figure>& figures,
                         const Report& report) {
  const Result<Threshold> threshold = parse_threshold(text, report.stats.game_counts);
  if (!threshold) return {printable(text), false, threshold.error().message()};
  const auto& [key, comparison, bound] = *threshold;
  const std::string condition = fmt::format("{}{}{}", key, comparison, bound);
  const Figure figure = figure_in(figures, key);
  if (!figure.measured) return {condition, false, why_unmeasured(key, figures)};
  return {condition, comparison.find(sign_of(figure.value, bound)) != std::string::npos,
          "it was " + figure.text()};
}

}  // namespace

Result<Threshold> parse_threshold(std::string_view text, const GameCounts& game_counts) {
  const std::size_t start = std::min(text.find_first_of(kSigns), text.size());
  const std::size_t end = std::min(text.find_first_not_of(kSigns, start), text.size());
  const std::string_view comparison = text.substr(start, end - start);
  const std::optional<double> bound = parse_number(trim(text.substr(end)));
  if (!bound || std::ranges::count(kComparisons, comparison) == 0) {
    return fail(
        "", quote(text) + " is not a threshold",
        "write a figure, one of < <= > >= == and a number, as in 'command_latency_ms.p99<100'");
  }

  std::string key = lower_case(trim(text.substr(0, start)));
  const std::optional<Percentile> percentile = parse_percentile(key);
  if (percentile && !percentile->is_valid()) {
    return fail(
        "", quote(key) + " is not a percentile above 0 and up to 100, with at most four decimals",
        "write it as in p95 or p99.9");
  }
  if (percentile) key = percentile->key();
  std::vector<std::string> keys;
  for (const Figure& figure : figures_of({})) keys.push_back(figure.key);
  for (const auto& entry : game_counts) keys.push_back(entry.first);
  // The stage that was named, or else one as an example.
  const std::string rest = key.starts_with(kStagePrefix) ? key.substr(kStagePrefix.size()) : "ai";
  const std::string stage = std::string(kStagePrefix) + rest.substr(0, rest.find('.'));
  keys.insert(keys.end(), {stage + ".mean", stage + ".p99"});
  // Whatever has a p99 has every percentile.
  for (std::size_t i = 0; percentile && i < keys.size(); ++i) {
    if (const auto known = parse_percentile(keys[i]); known && known->percent == 99)
      keys[i] = Percentile{known->series, percentile->percent}.key();
  }
  if (std::ranges::count(keys, key) == 0 || printable(key) != key) {
    return fail("", "the report has no figure " + quote(key), printable(suggest(key, keys)));
  }
  return Threshold{key, std::string(comparison), *bound};
}

std::vector<ThresholdResult> threshold_results(const Report& report) {
  const std::vector<Figure> figures = figures_of(report);
  std::vector<ThresholdResult> checks;
  checks.reserve(report.thresholds.size());
  for (const std::string& text : report.thresholds)
    checks.push_back(evaluate(text, figures, report));
  return checks;
}

std::vector<std::string> faults_of(const Report& report) {
  std::vector<std::string> faults;
  faults.reserve(report.stats.problems.size());
  for (const auto& [problem, times] : report.stats.problems)
    faults.push_back(fmt::format("{} (x{})", problem, times));
  if (report.stats.desyncs > 0)
    faults.push_back(fmt::format("desync: {} records failed their check", report.stats.desyncs));
  for (const auto& [condition, held, finding] : threshold_results(report)) {
    if (!held) faults.push_back(fmt::format("threshold {} failed: {}", condition, finding));
  }
  return faults;
}

Verdict verdict_of(const Report& report) {
  if (!report.generators_kept_up()) return Verdict::invalid;
  return report.stats.has_faults() || !faults_of(report).empty() ? Verdict::failed
                                                                 : Verdict::passed;
}

const char* name_of(Verdict verdict) {
  return std::array{"passed", "failed", "invalid"}.at(static_cast<std::size_t>(verdict));
}

}  // namespace redoubt::loadtest
