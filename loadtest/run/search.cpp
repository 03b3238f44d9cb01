#include "loadtest/run/search.hpp"

#include <algorithm>

namespace redoubt::loadtest {

Capacity search(const SearchPlan& plan, const Attempt& attempt) {
  Capacity found;
  for (int matches = std::min(plan.first, plan.most);;) {
    const std::optional<Verdict> verdict = attempt(matches);
    if (!verdict) {
      found.finished = false;
      return found;
    }
    if (*verdict == Verdict::passed) {
      found.passed = matches;
    } else {
      found.beyond = matches;
      found.verdict_beyond = *verdict;
    }

    if (!found.beyond) {
      if (matches == plan.most) return found;
      matches = std::min(2 * matches, plan.most);
    } else {
      const int gap = *found.beyond - found.passed;
      if (gap <= std::max(1.0, plan.precision * found.passed)) return found;
      matches = found.passed + (gap / 2);
    }
  }
}

}  // namespace redoubt::loadtest
