#include "loadtest/threshold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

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

}  // namespace

Result<Threshold> parse_threshold(std::string_view text) {
  const std::size_t start = std::min(text.find_first_of(kSigns), text.size());
  const std::size_t end = std::min(text.find_first_not_of(kSigns, start), text.size());
  const std::string_view comparison = text.substr(start, end - start);
  const std::optional<double> bound = parse_number(trim(text.substr(end)));
  if (!bound || std::ranges::count(kComparisons, comparison) == 0) {
    return fail(
        "", quote(text) + " is not a threshold",
        "write a figure, one of < <= > >= == and a number, as in 'command_latency_ms.p99<100'");
  }

  const std::string key = lower_case(trim(text.substr(0, start)));
  std::vector<std::string> keys;
  for (const Figure& figure : figures_of({})) keys.push_back(figure.key);
  if (std::ranges::count(keys, key) == 0) {
    return fail("", "the report has no figure " + quote(key), suggest(key, keys));
  }
  return Threshold{key, std::string(comparison), *bound};
}

Result<> check(const Threshold& threshold, const Report& report) {
  const std::vector<Figure> figures = figures_of(report);
  const Figure& figure = *std::ranges::find(figures, threshold.key, &Figure::key);
  const std::string place =
      fmt::format("threshold {}{}{} failed", threshold.key, threshold.comparison, threshold.bound);
  if (!figure.measured) return fail(place, "there were no samples");
  if (threshold.comparison.find(sign_of(figure.value, threshold.bound)) == std::string::npos) {
    return fail(place, fmt::format("it was {}", figure.value));
  }
  return {};
}

}  // namespace redoubt::loadtest
