#include "loadtest/run/search.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "shared/core/random.hpp"

namespace redoubt::loadtest {
namespace {

TEST(Search, BracketsAnyLimitToItsPrecisionInFewTrials) {
  Random random(4);
  for (int round = 0; round < 500; ++round) {
    const auto limit = static_cast<int>(random.below(600));
    const SearchPlan plan{1 + static_cast<int>(random.below(700)), 500};
    std::multiset<int> tried;
    const Capacity found = search(plan, [&](int matches) {
      tried.insert(matches);
      EXPECT_EQ(tried.count(matches), 1U);
      return matches <= limit ? Verdict::passed : Verdict::failed;
    });
    EXPECT_LE(found.passed, limit);
    EXPECT_GE(found.passed * 1.05, std::min(limit, plan.most));
    EXPECT_EQ(found.beyond.has_value(), limit < plan.most);
    EXPECT_LE(tried.size(), 16U);
  }
}

TEST(Search, SaysWhenItWasTheLoadTesterThatGaveOut) {
  const Capacity found = search(
      {4, 100}, [](int matches) { return matches <= 9 ? Verdict::passed : Verdict::invalid; });
  EXPECT_EQ(found.passed, 9);
  EXPECT_EQ(found.verdict_beyond, Verdict::invalid);
  EXPECT_FALSE(search({4, 100}, [](int) { return std::nullopt; }).finished);
}

}  // namespace
}  // namespace redoubt::loadtest
