// The keys of figures that are percentiles, such as "command_latency_ms.p99.9".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace redoubt::loadtest {

struct Percentile {
  std::string series;  // "command_latency_ms"
  double percent = 0;

  // Above 0 and up to 100, with at most four decimals.
  [[nodiscard]] bool is_valid() const;
  // "p99.9", however it was written.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string key() const { return series + "." + name(); }
};

// None unless the key ends in ".p" and a number.
[[nodiscard]] std::optional<Percentile> parse_percentile(std::string_view key);

}  // namespace redoubt::loadtest
