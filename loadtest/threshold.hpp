// A condition on one figure of the report, such as "command_latency_ms.p99<100".
#pragma once

#include <string>
#include <string_view>

#include "loadtest/report.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

struct Threshold {
  std::string key;
  std::string comparison;  // <, <=, >, >= or ==
  double bound = 0;
};

// An error has no place.
[[nodiscard]] Result<Threshold> parse_threshold(std::string_view text);
// A figure that had no samples fails every threshold.
[[nodiscard]] Result<> check(const Threshold& threshold, const Report& report);

}  // namespace redoubt::loadtest
