#include "loadtest/report/report.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "loadtest/report/compare.hpp"
#include "loadtest/report/html.hpp"
#include "loadtest/report/json.hpp"
#include "loadtest/report/merge.hpp"
#include "loadtest/report/threshold.hpp"
#include "tests/support/inputs.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

using testing::HasSubstr;
using testing::Not;

bool holds(const char* threshold, Report report) {
  report.thresholds = {threshold};
  return threshold_results(report).at(0).held;
}

Report report_v1() { return read_report("tests/loadtest/fixtures/report_v1.json").value(); }

Report report_v2() { return read_report("tests/loadtest/fixtures/report_v2.json").value(); }

Report report_v3() { return read_report("tests/loadtest/fixtures/report_v3.json").value(); }

double value_of(const Report& report, const std::string& key) {
  return figure_in(figures_of(report), key).value;
}

TEST(Threshold, ComparesAsWritten) {
  Report report;
  report.stats.commands = 10;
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
  EXPECT_FALSE(holds("server.memory_mb<100", {}));
  EXPECT_FALSE(holds("server.stage_ms.ai.mean<100", {}));
}

TEST(Threshold, ThatIsMisspeltGetsASuggestion) {
  EXPECT_NE(
      parse_threshold("comand_latency_ms.p99<1").error().remedy.find("command_latency_ms.p99"),
      std::string::npos);
  for (const char* text : {"", "errors", "errors<", "errors=<1", "errors<1x", "<1", "errors<nan",
                           "server.stage_ms.ai.p0<1"}) {
    EXPECT_FALSE(parse_threshold(text)) << text;
  }
}

TEST(Threshold, TakesAnyPercentileOfALatency) {
  Report report;
  for (int i = 1; i <= 1000; ++i) report.stats.command_latency.record(i < 1000 ? 1ms * i : 9s);
  report.thresholds = {"command_latency_ms.p90<910", "Command_Latency_ms.P99.90 < 1010",
                       "command_latency_ms.p99.95==9000"};
  EXPECT_EQ(verdict_of(report), Verdict::passed);
  EXPECT_NEAR(value_of(report, "command_latency_ms.p90"), 904.5, 4.5);
  EXPECT_EQ(threshold_results(report).at(1).condition, "command_latency_ms.p99.9<1010");
  EXPECT_THAT(to_json(report), HasSubstr(R"("p99.95":9000,"p99":)"));
  EXPECT_FALSE(holds("command_latency_ms.p95<950", report));
  EXPECT_FALSE(holds("join_latency_ms.p95<950", report));
}

TEST(Threshold, OnAPercentileOutOfRangeOrOfACountIsRefused) {
  for (const std::string name : {"p0", "p999", "p-5", "p99.99999"})
    EXPECT_THAT(problem_of(parse_threshold("server.tick_ms." + name + "<1")),
                HasSubstr("as in p95 or p99.9"));
  EXPECT_THAT(problem_of(parse_threshold("commands.p95<1")), HasSubstr("has no figure"));
  EXPECT_THAT(problem_of(parse_threshold("server.tik_ms.p95<1")),
              HasSubstr(R"("server.tick_ms.p95"?)"));
}

TEST(Threshold, TakesAnyPercentileOfTheWorstServerAfterAMergeOfStoredReports) {
  Report slower = report_v3();
  slower.started_unix_s += 1;
  slower.servers.at(0).address = "another";
  slower.servers.at(0).histograms.at("tick_ms") = {{{0.001, 0}, {0.011, 100}}, 100};
  const Report merged = merge({report_v3(), parse_report(to_json(slower), "").value()}).value();
  EXPECT_TRUE(holds("server.tick_ms.p90==2.6", report_v3()));
  EXPECT_TRUE(holds("server.tick_ms.p90==10", merged));
  EXPECT_TRUE(holds("server.stage_ms.physics.p99.9==0.999", merged));
}

TEST(Threshold, OnAnOlderReportHasEveryPercentileOfTheClientsButNotOfTheServer) {
  Report report = report_v2();
  EXPECT_TRUE(holds("command_latency_ms.p85==20.959", report));
  EXPECT_TRUE(holds("command_latency_ms.p86==40", report));
  EXPECT_TRUE(holds("server.stage_ms.ai.p99==0.5", report));
  report.thresholds = {"server.stage_ms.ai.p95<9"};
  EXPECT_THAT(faults_of(report).at(0), HasSubstr("keeps only the server's mean and p99"));
}

TEST(Report, OfVersion3HasOutagesPreviewsAndFetches) {
  const Report report = report_v3();
  EXPECT_EQ(value_of(report, "outages"), 4);
  EXPECT_EQ(value_of(report, "outage_ms.max"), 61'000);
  EXPECT_EQ(value_of(report, "previews"), 16);
  EXPECT_EQ(value_of(report, "fetch_errors"), 1);
  EXPECT_EQ(value_of(report, "bytes_fetched"), 5000);
}

TEST(Report, IsInvalidIfAnyGeneratorLaggedWhateverElseFailed) {
  Report report;
  report.generators.push_back({.lag_p99_ms = 100});
  EXPECT_EQ(verdict_of(report), Verdict::passed);
  report.stats.desyncs = 1;
  EXPECT_EQ(verdict_of(report), Verdict::failed);
  report.generators.push_back({.lag_p99_ms = 101});
  EXPECT_EQ(verdict_of(report), Verdict::invalid);
}

TEST(Report, OfVersion1StillOpens) {
  const Report report = report_v1();
  EXPECT_EQ(report.game, "defense");
  EXPECT_EQ(report.stats.commands, 100U);
  EXPECT_EQ(value_of(report, "builds_accepted"), 90);
  EXPECT_EQ(value_of(report, "upgrades_accepted"), 3);
  EXPECT_EQ(value_of(report, "chats_accepted"), 5);
  EXPECT_EQ(value_of(report, "command_latency_ms.p50"), 20.959);
  EXPECT_EQ(value_of(report, "server.stage_ms.ai.mean"), 0.25);
  EXPECT_EQ(report.generators.at(0).machine.cores, 2);
  EXPECT_EQ(report.timeline.at("clients").at(1).y, 4);
  EXPECT_EQ(verdict_of(report), Verdict::passed);
}

TEST(Report, OfVersion2HasOnlyItsOwnGamesCounters) {
  const Report report = report_v2();
  EXPECT_EQ(report.game, "chess");
  EXPECT_EQ(report.stats.game_counts, (GameCounts{{"captures", 12}}));
  EXPECT_EQ(verdict_of(report), Verdict::passed);
  EXPECT_FALSE(holds("captures>12", report));
  EXPECT_FALSE(holds("builds_accepted>=0", report));
}

TEST(Report, WithACounterNamedLikeAnotherFieldIsRefused) {
  const std::string json = to_json(report_v2());
  for (const std::string key : {"server", "histograms", "commands", "a.b", ""}) {
    const std::string changed = replaced(json, R"(["captures"])", "[\"" + key + "\"]");
    EXPECT_THAT(problem_of(parse_report(changed, "r.json")), HasSubstr("/game_counters/0 is not"))
        << key;
  }
}

TEST(Report, SurvivesItsJsonAsAnyEditorSavesIt) {
  const std::string json = to_json(report_v1());
  EXPECT_EQ(to_json(parse_report(as_saved_on_windows(json), "r.json").value()), json);
}

TEST(Report, ThatIsUnsoundIsRefusedWithThePlace) {
  const std::string json = to_json(report_v1());
  const auto problem = [&](const char* from, const char* to) {
    return problem_of(parse_report(replaced(json, from, to), "r.json"));
  };
  EXPECT_THAT(problem("\"version\": 3", "\"version\": 4"), HasSubstr("upgrade Redoubt"));
  EXPECT_THAT(problem("\"commands\": 100", "\"commands\": -1"), HasSubstr("/commands is not"));
  EXPECT_THAT(problem("[[1000,", "[[2400,"), HasSubstr("/command_latency_ms/buckets/0/0 is not"));
  EXPECT_THAT(problem("\"seed\":", "seed"),
              HasSubstr("r.json: not valid JSON: parse error at line 7"));
  EXPECT_THAT(problem_of(parse_report(std::string(100'000, '['), "")), HasSubstr("too deeply"));
}

TEST(Report, ThatIsDamagedIsRefusedOrStillDrawn) {
  const std::string json = to_json(report_v1());
  Random random(5);
  int opened = 0;
  for (int i = 0; i < 300; ++i) {
    const Result<Report> report = parse_report(damaged(json, random), "r.json");
    if (!report) continue;
    ++opened;
    EXPECT_THAT(to_html(*report), testing::EndsWith("</html>\n"));
    EXPECT_TRUE(parse_report(to_json(*report), "again"));
  }
  EXPECT_GT(opened, 0);
}

TEST(Merge, GivesThePercentilesOfAllTheSamplesTogether) {
  Random random(8);
  std::vector<Report> reports(3);
  LatencyHistogram all;
  for (int i = 0; i < 3000; ++i) {
    const std::uint32_t generator = random.below(3);
    const auto sample = 1us * (1 + random.below(1000U << (4 * generator)));
    reports[generator].stats.command_latency.record(sample);
    reports[generator].started_unix_s = generator;
    all.record(sample);
  }
  for (Report& report : reports) report = parse_report(to_json(report), "").value();
  const LatencyHistogram merged = merge(reports)->stats.command_latency;
  EXPECT_EQ(merged.buckets, all.buckets);
  EXPECT_EQ(merged.max_ms, all.max_ms);
}

TEST(Merge, AlignsTimelinesAndKeepsASharedServerOnce) {
  Report later = report_v1();
  later.started_unix_s += 1;
  const Report merged = merge({later, report_v1()}).value();
  std::vector<double> clients;
  for (const ChartPoint point : merged.timeline.at("clients")) clients.push_back(point.y);
  EXPECT_THAT(clients, testing::ElementsAre(3, 4 + 3, 4));
  EXPECT_EQ(merged.timeline.at("command_latency_ms.p99").at(1).y, 40);
  EXPECT_EQ(value_of(merged, "server.cpu_cores"), 0.5);
  EXPECT_THAT(problem_of(merge({later, later})), HasSubstr("the same run"));
}

TEST(Merge, OfSeveralGamesKeepsTheCountersOfEach) {
  Report again = report_v2();
  again.started_unix_s += 1;
  const Report merged = merge({report_v1(), report_v2(), again}).value();
  EXPECT_EQ(merged.game, "chess, defense");
  EXPECT_EQ(value_of(merged, "builds_accepted"), 90);
  EXPECT_EQ(value_of(merged, "captures"), 24);
  again.game = "defense, rally";
  EXPECT_EQ(merge({report_v1(), again})->game, "defense, rally");
  EXPECT_THAT(compare(report_v1(), report_v2()), HasSubstr("The games differ"));
}

TEST(Compare, NamesTheStageThatSlowedMost) {
  Report after = report_v1();
  after.servers.at(0).figures.at("stage_ms.ai.mean") = 0.3;
  after.servers.at(0).figures.at("stage_ms.physics.mean") = 0.2;
  EXPECT_THAT(compare(report_v1(), after), HasSubstr("is physics: by 0.1000 ms a tick (+100.0%)"));
  EXPECT_THAT(compare(after, after), Not(HasSubstr("slowed")));
}

TEST(Html, KeepsEveryTextAsText) {
  const std::string markup = "</title><script>&";
  Report report = report_v1();
  report.scenario = report.load = report.thresholds.at(0) = markup;
  report.stats.add_error(markup);
  report.generators.at(0) = {markup, {markup, 1, 1, markup}};
  ServerReport& server = report.servers.at(0);
  server.address = server.version = markup;
  server.figures["stage_ms." + markup + ".mean"] = 9;
  server.timeline["stage_ms." + markup] = {{1, 9}};
  const std::string html = to_html(report);
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, HasSubstr("&lt;/title&gt;&lt;script&gt;&amp;</text>"));
}

}  // namespace
}  // namespace redoubt::loadtest
