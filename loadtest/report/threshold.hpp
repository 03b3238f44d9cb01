// Conditions on the figures of a report, such as "command_latency_ms.p99<100", and its verdict.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/report/report.hpp"
#include "shared/core/result.hpp"

namespace redoubt::loadtest {

struct Threshold {
  std::string key;
  std::string comparison;  // <, <=, >, >= or ==
  double bound = 0;
};

// The figure must be one that every game has, or a key of `game_counts`. Any stage name is
// accepted, since only a server knows those. An error has no place.
[[nodiscard]] Result<Threshold> parse_threshold(std::string_view text,
                                                const GameCounts& game_counts = {});

struct ThresholdResult {
  std::string condition;
  bool held = false;
  std::string finding;  // "it was 12.5"
};

// One for each of the report's thresholds. A figure that was not measured fails every threshold.
[[nodiscard]] std::vector<ThresholdResult> threshold_results(const Report& report);
// Each error, disconnect, desync and failed threshold, in words.
[[nodiscard]] std::vector<std::string> faults_of(const Report& report);

enum class Verdict : std::uint8_t {
  passed,
  failed,
  invalid,  // a load tester lagged, whatever else happened
};

[[nodiscard]] Verdict verdict_of(const Report& report);
[[nodiscard]] const char* name_of(Verdict verdict);

}  // namespace redoubt::loadtest
