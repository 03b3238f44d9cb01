// `redoubt bench` and `redoubt-baseline`, run as their users run them. No test judges a time.
#include <gmock/gmock.h>

#include <set>

#include "server/games/defense/game.hpp"
#include "shared/core/file.hpp"
#include "shared/platform/machine.hpp"
#include "shared/platform/process.hpp"
#include "tests/support/program.hpp"

namespace redoubt::bench {
namespace {

using testing::HasSubstr;

app::Ending bench(app::Words flags) {
  flags.insert(flags.begin(), "bench");
  return app::run("redoubt", flags);
}

// On a small map, which bakes quickly.
app::Ending small_bench(app::Words flags) {
  flags.insert(flags.end(), {"--map", "meadow", "--enemies", "1000", "--ticks", "12"});
  return bench(flags);
}

// In the order of their starts.
app::Json trace_of(const std::string& schedule) {
  const ScratchFolder folder;
  EXPECT_EQ(
      small_bench({"--schedule", schedule, "--threads", "2", "--trace", folder.path("t.json")})
          .status,
      0);
  app::Json events = app::Json::parse(folder.read("t.json")).at("traceEvents");
  std::stable_sort(events.begin(), events.end(),
                   [](const app::Json& a, const app::Json& b) { return a.at("ts") < b.at("ts"); });
  return events;
}

TEST(Bench, ItsJsonHasEveryKeyThatScriptsRelyOn) {
  const app::Json report =
      app::json_of(small_bench({"--bodies", "10", "--towers", "20", "--seed", "2", "--json"}));
  for (const std::string path :
       {"tick_ms/mean", "tick_ms/p50", "tick_ms/p99", "tick_ms/max", "stages/ai/p50",
        "stages/ai/p99", "work_ms", "span_ms", "enemies_min", "bodies_awake_min", "kills", "shots",
        "blasts", "tiles_rebuilt", "bytes_published", "peak_rss_mb"}) {
    EXPECT_TRUE(report.at(app::Json::json_pointer("/" + path)).is_number()) << path;
  }
  EXPECT_THAT(report.at("state_hash").get<std::string>(),
              testing::AllOf(testing::SizeIs(16),
                             testing::Each(testing::AnyOfArray("0123456789abcdef", 16))));
  EXPECT_GE(report.at("enemies_min"), 1000);
  EXPECT_GE(report.at("bodies_awake_min"), 10);
  EXPECT_GT(report.at("bytes_published"), 0);
}

TEST(Bench, ATraceHasCompleteEventsNamedAfterEveryStage) {
  std::set<std::string> names;
  for (const app::Json& event : trace_of("fork-join")) {
    ASSERT_EQ(event.at("ph"), "X");
    ASSERT_GE(event.at("ts"), 0);
    ASSERT_GE(event.at("dur"), 0);
    ASSERT_THAT(event.at("tid").get<int>(), testing::AnyOf(0, 1));
    names.insert(event.at("name").get<std::string>());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAreArray(defense::Game::stage_names()));
}

TEST(Bench, NoStagesOverlapInASerialTrace) {
  constexpr double kRoundingUs = 0.002;
  const app::Json events = trace_of("serial");
  ASSERT_EQ(events.size(), 12 * defense::Game::stage_names().size());
  for (std::size_t i = 1; i < events.size(); ++i) {
    const double end_us =
        events[i - 1].at("ts").get<double>() + events[i - 1].at("dur").get<double>();
    ASSERT_GE(events[i].at("ts").get<double>(), end_us - kRoundingUs) << events[i];
  }
}

TEST(Bench, ASweepRunsEveryScheduleOnEveryThreadCountToOneHash) {
  const ScratchFolder folder;
  const app::Json points =
      app::json_of(small_bench({"--sweep", "schedules", "--sweep", "threads=2,1", "--json", "--svg",
                                folder.path("c.svg")}))
          .at("sweep");
  constexpr std::size_t kCount = engine::kSchedules.size();
  ASSERT_EQ(points.size(), 2 * kCount);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::string name(engine::kSchedules[i % kCount].name);
    const app::Json& serial = points[i - (i % kCount)];
    EXPECT_EQ(points[i].at("schedule"), name);
    EXPECT_EQ(points[i].at("threads"), 1 + (i / kCount));
    EXPECT_EQ(points[i].at("state_hash"), points[0].at("state_hash"));
    EXPECT_NEAR(points[i].at("speed_up").get<double>(),
                points[i].at("ticks_per_minute").get<double>() /
                    serial.at("ticks_per_minute").get<double>(),
                1e-6);
    EXPECT_THAT(folder.read("c.svg"), HasSubstr(">" + name + "<"));
  }
}

TEST(Bench, ASweepsJsonSaysWhereAndHowItWasMeasured) {
  const app::Json report = app::json_of(
      small_bench({"--sweep", "threads=1,2", "--rounds", "2", "--seed", "5", "--json"}));
  EXPECT_EQ(report.at("scene"), "siege");
  EXPECT_EQ(report.at("seed"), 5);
  EXPECT_EQ(report.at("ticks"), 12);
  EXPECT_EQ(report.at("cpu"), platform::this_machine().cpu);
  EXPECT_THAT(app::run("redoubt", {"--version"}).output,
              HasSubstr(report.at("version").get<std::string>()));
  const app::Json& two = report.at("sweep").at(1);
  EXPECT_EQ(two.at("round_means_ms").size(), 2);
  EXPECT_GE(two.at("spread"), 0);
  EXPECT_TRUE(two.at("within_noise").is_boolean());
}

TEST(Bench, OnePageHasEveryScheduleTheSpeedUpAndATickOnNamedThreads) {
  const ScratchFolder folder;
  ASSERT_EQ(
      small_bench({"--html", folder.path("p.html"), "--threads", "2", "--rounds", "1"}).status, 0);
  const std::string page = folder.read("p.html");
  for (const engine::Schedule& schedule : engine::kSchedules)
    EXPECT_THAT(page, HasSubstr("<td>" + std::string(schedule.name) + "<"));
  for (const char* text : {"Speed-up over one thread", ">ticking<", ">worker 1<", ">ai<"})
    EXPECT_THAT(page, HasSubstr(text));
  EXPECT_THAT(small_bench({"--html", folder.path("none/p.html")}).log,
              HasSubstr("its folder does not exist"));
}

TEST(Bench, AnAssaultIsStoredAndWatchedAndJamsUnderFire) {
  const auto assault = [](const char* threads, const char* schedule) {
    return app::json_of(
        bench({"--scene", "assault", "--enemies", "2000", "--towers", "12", "--ticks", "90",
               "--viewers", "2", "--threads", threads, "--schedule", schedule, "--json"}));
  };
  const app::Json report = assault("1", "serial");
  EXPECT_GE(report.at("enemies_min"), 2000);
  EXPECT_GT(report.at("density_per_m2").at("mean"), 3);
  EXPECT_EQ(report.at("towers"), 12);
  EXPECT_EQ(report.at("checkpoints"), 1);
  EXPECT_EQ(report.at("viewer").at("desyncs"), 0);
  for (const char* key : {"shots", "blasts", "tiles_rebuilt", "bytes_published"})
    EXPECT_GT(report.at(key), 0) << key;
  EXPECT_EQ(assault("2", "fork-join").at("state_hash"), report.at("state_hash"));
  EXPECT_THAT(bench({"--scene", "assault", "--map", "meadow"}).log,
              HasSubstr("does not apply to --scene assault"));
}

TEST(Bench, AnInterruptedAssaultLeavesNoFiles) {
  const ScratchFolder folder;
  const auto is_empty = [&] { return std::filesystem::is_empty(folder.path()); };
  std::map<std::string, std::string, std::less<>> before = platform::variables();
  for (const char* name : {"TMPDIR", "TMP"}) platform::set_variable(name, folder.path(""));
  const auto child = platform::ChildProcess::start(
      {REDOUBT_BIN "/redoubt", {"bench", "--scene", "assault", "--ticks", "100000"}});
  for (const char* name : {"TMPDIR", "TMP"}) platform::set_variable(name, before[name]);

  for (int i = 0; i < 6000 && is_empty(); ++i)
    ASSERT_FALSE(child.value()->wait(std::chrono::milliseconds(50)));
  ASSERT_FALSE(is_empty());
  child.value()->signal(platform::Signal::terminate);
  EXPECT_GT(child.value()->wait(std::chrono::minutes(5)), 2) << "it ends by the signal";
  EXPECT_TRUE(is_empty());
}

TEST(Bench, ADensityThatNoFieldCanGiveIsRefused) {
  for (const auto& [enemies, density] : {std::pair("2000000", "0.1"), {"100", "7"}}) {
    const app::Ending ending = bench({"--enemies", enemies, "--density", density});
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.log, HasSubstr("--density: " + std::string(enemies) + " enemies would"));
  }
}

TEST(Bench, EveryViewerIsCountedAndTheFirstDecodesTheHorde) {
  const app::Json report =
      app::json_of(small_bench({"--scene", "horde", "--viewers", "3", "--view", "2000", "--json"}));
  const app::Json& viewer = report.at("viewer");
  EXPECT_EQ(viewer.at("snapshots"), 6);
  EXPECT_EQ(viewer.at("desyncs"), 0);
  EXPECT_EQ(report.at("bytes_published"), 3 * viewer.at("bytes").get<int>());
  EXPECT_GT(viewer.at("enemy_updates"), 1000);
  EXPECT_GT(viewer.at("worst_error_m"), 0);
  EXPECT_LT(viewer.at("worst_error_m"), 0.03);
}

TEST(Bench, DirtyTilesAreRebuiltInEveryTick) {
  EXPECT_EQ(app::json_of(small_bench({"--dirty-tiles", "9", "--json"})).at("tiles_rebuilt"),
            12 * 9);
  const app::Ending too_many = small_bench({"--dirty-tiles", "9000"});
  EXPECT_EQ(too_many.status, 1);
  EXPECT_THAT(too_many.log, HasSubstr("--dirty-tiles: the map has only"));
}

TEST(Bench, TheGraphIsThatOfTheGame) {
  const std::string graph = bench({"--graph"}).output;
  EXPECT_EQ(graph, engine::to_mermaid(defense::Game::stage_graph()));
  EXPECT_THAT(read_file("docs/architecture.md", kMebibyte).value(),
              HasSubstr("```mermaid\n" + graph + "```"));
}

TEST(Bench, AWrongCallExitsWith2AndNamesItsFault) {
  const std::vector<std::pair<app::Words, std::string>> calls{
      {{"--scene", "seige"}, "siege"},
      {{"--schedule", "seriel"}, "serial"},
      {{"--ticks", "0"}, "--ticks"},
      {{"--threads", "0"}, "--threads"},
      {{"--enemies", "-1"}, "--enemies"},
      {{"--view", "0"}, "--view"},
      {{"--svg", "chart.svg"}, "--sweep"},
      {{"--sweep", "threads", "--trace", "trace.json"}, "--trace"},
      {{"--sweep", "thread"}, "threads"},
      {{"--sweep", "threads=1,,2"}, "from 1 to 256"},
      {{"--sweep", "enemies=2000001"}, "from 1 to 2000000"},
      {{"--sweep", "threads=1,2,3,4,5,6,7,8,9"}, "more than 8"},
      {{"--sweep", "schedules=fork-jion"}, "fork-join"},
      {{"--sweep", "threads", "--sweep", "threads=4"}, "twice"},
      {{"--sweep", "threads", "enemies", "schedules"}, "at most 2"}};
  for (const auto& [flags, complaint] : calls) {
    const app::Ending ending = bench(flags);
    EXPECT_EQ(ending.status, 2) << flags.back();
    EXPECT_THAT(ending.log, HasSubstr(complaint));
    EXPECT_EQ(ending.output, "");
  }
}

TEST(Baseline, ItsScenesHaveOurBodiesAndTheyMove) {
  const app::Json horde = app::json_of(app::run("redoubt-baseline", {"horde", "100", "30"}));
  EXPECT_EQ(horde.at("bodies"), 5);
  EXPECT_GT(horde.at("moving"), 90);
  const app::Json stacks = app::json_of(app::run("redoubt-baseline", {"stacks", "2"}));
  EXPECT_EQ(stacks.at("bodies"), 9 * (125 + 5));
  EXPECT_EQ(stacks.at("moving"), 9 * 5);  // only the balls, which have yet to strike
  EXPECT_EQ(app::run("redoubt-baseline", {"horde", "100"}).status, 2);
}

}  // namespace
}  // namespace redoubt::bench
