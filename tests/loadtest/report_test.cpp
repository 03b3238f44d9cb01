#include "loadtest/report.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "loadtest/options.hpp"
#include "loadtest/threshold.hpp"
#include "shared/core/random.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

bool holds(const char* threshold, const Report& report) {
  return check(parse_threshold(threshold).value(), report).has_value();
}

TEST(Distribution, IsWithinOnePercentAboveTheExactPercentile) {
  Random random(3);
  Distribution distribution;
  std::vector<double> exact_ms;
  for (int i = 0; i < 1000; ++i) {
    const auto sample = 1us * (1 + random.below(1U << (1 + random.below(24))));
    distribution.record(sample);
    exact_ms.push_back(sample / 1.0ms);
  }
  std::ranges::sort(exact_ms);
  for (const int rank : {10, 500, 990, 1000}) {
    EXPECT_GE(distribution.quantile_ms(rank / 1000.0), exact_ms[rank - 1] * 0.99999);
    EXPECT_LE(distribution.quantile_ms(rank / 1000.0), exact_ms[rank - 1] * 1.01);
  }
  EXPECT_DOUBLE_EQ(distribution.max_ms(), exact_ms.back());
}

TEST(Threshold, ComparesAsWritten) {
  const Report report{.commands = 10};
  for (const char* text :
       {"commands<11", "commands<=10", " Commands >= 10 ", "commands==10", "commands>9.5"}) {
    EXPECT_TRUE(holds(text, report)) << text;
  }
  for (const char* text :
       {"commands<10", "commands>10", "commands==9", "commands<=9", "commands>=11"}) {
    EXPECT_FALSE(holds(text, report)) << text;
  }
}

TEST(Threshold, OnAFigureWithNoSamplesFails) {
  EXPECT_FALSE(holds("command_latency_ms.p99<100", {}));
}

TEST(Threshold, ThatIsMisspeltGetsASuggestion) {
  EXPECT_NE(
      parse_threshold("comand_latency_ms.p99<1").error().remedy.find("command_latency_ms.p99"),
      std::string::npos);
  for (const char* text : {"", "errors", "errors<", "errors=<1", "errors<1x", "<1", "errors<nan"}) {
    EXPECT_FALSE(parse_threshold(text)) << text;
  }
}

TEST(Report, IsInvalidOnceTheGeneratorLagsForMoreThanAHiccup) {
  Report report;
  for (int i = 0; i < 995; ++i) report.generator_lag.record(1ms);
  for (int i = 0; i < 5; ++i) report.generator_lag.record(500ms);
  EXPECT_TRUE(report.generator_kept_up());
  for (int i = 0; i < 10; ++i) report.generator_lag.record(500ms);
  EXPECT_FALSE(report.generator_kept_up());
}

TEST(Options, ReadDurationsInAnyMixOfUnits) {
  EXPECT_EQ(parse_duration("30s").value(), 30s);
  EXPECT_EQ(parse_duration("1m30s").value(), 90s);
  EXPECT_EQ(parse_duration("1.5H").value(), 90min);
  EXPECT_EQ(parse_duration("250ms").value(), 250ms);
  EXPECT_EQ(parse_duration("7").value(), 7s);
  for (const char* text : {"", "s", "0s", "-1s", "3 days", "1.2.3s", "999999h"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(Options, ReadTheAddressThatTheServerPrints) {
  EXPECT_EQ(parse_url("http://127.0.0.1:7777/")->text(), "http://127.0.0.1:7777");
  EXPECT_EQ(parse_url("HTTP://Example.org")->text(), "http://example.org:80");
  EXPECT_EQ(parse_url("http://[::1]:9")->host, "::1");
  for (const char* text : {"127.0.0.1:7777", "https://a", "http://", "http://a:0", "http://a:70000",
                           "http://a/b", "http://[::1"}) {
    EXPECT_FALSE(parse_url(text)) << text;
  }
}

}  // namespace
}  // namespace redoubt::loadtest
