// Finds the most matches that still meet a scenario's thresholds.
#pragma once

#include <functional>
#include <optional>

#include "loadtest/report/threshold.hpp"

namespace redoubt::loadtest {

struct SearchPlan {
  int first = 1;  // the number of matches to try first
  int most = 1;
  double precision = 0.05;  // it stops once the limit is known to within this share
};

struct Capacity {
  int passed = 0;             // the most that passed; 0 if none did
  std::optional<int> beyond;  // the fewest that did not; none if the plan's most passed
  Verdict verdict_beyond = Verdict::failed;
  bool finished = true;
};

// Runs one trial. No verdict stops the search.
using Attempt = std::function<std::optional<Verdict>(int matches)>;

// Doubles the load until a trial does not pass, and then halves the interval. No number is tried
// twice.
[[nodiscard]] Capacity search(const SearchPlan& plan, const Attempt& attempt);

}  // namespace redoubt::loadtest
