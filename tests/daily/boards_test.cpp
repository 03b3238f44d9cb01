// Which matches get on the leaderboards, and in what order, in SQLite and in PostgreSQL alike.
#include "server/daily/boards.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/admin/copy_records.hpp"
#include "shared/core/random.hpp"
#include "tests/daily/daily_fixture.hpp"

namespace redoubt::daily {
namespace {

using Ending = match::Outcome::Ending;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Played {
  std::string id;
  std::string name;
  bool won = true;
  std::uint32_t wave = 10;
  float base_health = 50;
  Tick ticks = 9000;
  Day day = kMonday;

  [[nodiscard]] match::Outcome outcome() const {
    return {.config = {.id = id,
                       .map = admin::daily_map_name(day),
                       .seed = UINT64_MAX,
                       .opened_unix_s = day * kDayS},
            .ending = won ? Ending::won : Ending::lost,
            .ticks = ticks,
            .wave = wave,
            .players = {{.id = 1, .name = name}},
            .epoch = 1,
            .base_health = base_health};
  }
};

struct Boards : DailyFixture {
  Boards() {
    for (Day day = kMonday - 1; day <= kMonday + 7; ++day) store_challenge(yard_challenge(day));
    start(/*max_attempts=*/0);
  }

  void record(const match::Outcome& outcome) {
    if (cluster) admin::own_match(*cluster, outcome.config.id, outcome.epoch);
    ++server.now;
    server.service->record(outcome);
    EXPECT_TRUE(server.service->flush());
  }
  void play(const Played& played) { record(played.outcome()); }

  SortedJson board(const std::string& period, const std::string& query = "") {
    ++server.now;  // past the cache
    return SortedJson::parse(get("/api/daily/leaderboards", query).body).at(period).at("entries");
  }
  // Row by row.
  std::vector<std::string> matches(const std::string& period, const std::string& query = "") {
    std::vector<std::string> ids;
    for (const SortedJson& entry : board(period, query)) {
      for (const SortedJson& match : entry.at("matches")) ids.push_back(match.at("match"));
    }
    return ids;
  }
};

INSTANTIATE_TEST_SUITE_P(Sqlite, Boards, testing::Values(StoreKind::file));
#ifdef REDOUBT_POSTGRES
INSTANTIATE_TEST_SUITE_P(Postgres, Boards, testing::Values(StoreKind::cluster));
#endif

TEST_P(Boards, AWinRanksFirstThenTheWaveThenHealthThenTime) {
  const std::string hostile = "'); DROP TABLE results; <b>\"\\ \xD7\x90";
  play({"early", "A", false, 3, 0});
  play({"late", "B", false, 10, 0});
  play({"slow", "C", true, 10, 80, 9500});
  play({"hurt", "D", true, 10, 0.2F});
  play({"fast", hostile, true, 10, 80});
  replay_folder.write("fast.rdr", "a replay");
  EXPECT_THAT(matches("day"), ElementsAre("fast", "slow", "hurt", "late", "early"));
  const SortedJson entries = board("day");
  EXPECT_EQ(entries[0]["players"], SortedJson::array({hostile}));
  EXPECT_EQ(entries[0]["matches"][0], SortedJson::parse(R"({"day": "2026-03-02", "match": "fast",
    "score": 20080, "won": true, "wave": 10, "base_health": 80, "seconds": 300, "replay": true})"));
  EXPECT_EQ(entries[1]["matches"][0]["replay"], false);
  EXPECT_EQ(entries[2]["score"], 20'001);
  EXPECT_EQ(entries[4]["rank"], 5);
}

TEST_P(Boards, OnlyAPublicMatchOfItsOwnDayThatWasPlayedOutCounts) {
  const std::vector<std::function<void(match::Outcome&)>> faults{
      [](auto& outcome) { outcome.ending = Ending::stopped; },
      [](auto& outcome) { outcome.ending = Ending::abandoned; },
      [](auto& outcome) { outcome.config.is_private = true; },
      [](auto& outcome) { outcome.config.map = "daily-2026-03-02"; },
      [](auto& outcome) { outcome.config.seed = 1; },
      [](auto& outcome) { outcome.config.opened_unix_s += kDayS; },
      [](auto& outcome) { outcome.players.clear(); }};
  for (std::size_t i = 0; i < faults.size(); ++i) {
    match::Outcome outcome = Played{fmt::format("m{}", i), "Ada"}.outcome();
    faults[i](outcome);
    record(outcome);
  }
  EXPECT_THAT(board("week"), IsEmpty());
  EXPECT_EQ(server.get("results").size(), faults.size());

  server.now += kDayS;
  play({"overnight", "Ada"});
  EXPECT_THAT(matches("day"), IsEmpty());
  EXPECT_THAT(matches("day", "day=2026-03-02"), ElementsAre("overnight"));
}

TEST_P(Boards, ATeamIsKnownByAccountsThenKeysThenNames) {
  int number = 0;
  const auto play_as = [&](const std::vector<match::Outcome::Player>& players) {
    match::Outcome outcome = Played{fmt::format("m{}", ++number)}.outcome();
    outcome.base_health = static_cast<float>(number);
    outcome.players = players;
    record(outcome);
  };
  play_as({{.name = "Ada"}});
  play_as({{.name = "ADA"}});
  play_as({{.name = "Ada", .key_digest = "k"}});
  play_as({{.id = 1, .name = "Eve", .key_digest = "k"}, {.id = 2, .key_digest = "k"}});
  play_as({{.account = "41", .key_digest = "k"}});
  play_as({{.account = "41", .key_digest = "l"}});
  play_as({{.id = 1, .account = "41"}, {.id = 2, .name = "Ada"}});
  play_as({{.id = 1, .name = "Ada"}, {.id = 2, .account = "41"}});
  EXPECT_THAT(matches("day"), ElementsAre("m8", "m6", "m4", "m2"));
}

TEST_P(Boards, TheWeekAddsUpEachTeamsBestOfEachDay) {
  constexpr int kTeams = admin::kBoardRows + 10;
  Random random(5);
  std::map<std::string, std::map<Day, std::int64_t>> best;
  for (int i = 0; i < 200; ++i) {
    Played played{fmt::format("m{}", i),
                  fmt::format("t{}", random.below(kTeams)),
                  random.below(2) == 0,
                  1 + random.below(10),
                  static_cast<float>(random.below(100)),
                  random.below(9000),
                  kMonday - 1 + random.below(9)};
    if (played.won) played.wave = 10;  // a win comes in the last wave
    play(played);
    if (played.day < kMonday || played.day > kMonday + 6) continue;
    std::int64_t& score = best[played.name][played.day];
    score =
        std::max(score, admin::score_of(played.won, played.wave, std::llround(played.base_health)));
  }
  std::map<std::string, std::int64_t> totals;
  std::multiset<std::int64_t, std::greater<>> ranked;
  for (const auto& [name, days] : best) {
    for (const auto& [day, score] : days) totals[name] += score;
    ranked.insert(totals[name]);
  }
  server.now += 6 * kDayS;
  const SortedJson week = board("week");
  ASSERT_EQ(week.size(), admin::kBoardRows);
  for (auto expected = ranked.begin(); const SortedJson& entry : week) {
    const std::string name = entry["players"][0];
    EXPECT_EQ(entry["score"], totals.at(name));
    EXPECT_EQ(entry["score"], *expected++);
    EXPECT_EQ(entry["matches"].size(), best.at(name).size());
  }
}

TEST_P(Boards, ARemovedEntryStaysOffUntilTheTeamPlaysAgain) {
  play({"rude", "Eve"});
  EXPECT_EQ(server.post("unrank", R"({"entry": "RUDE"})"),
            "Took match rude of \"Eve\" off the leaderboards of 2026-03-02.");
  EXPECT_EQ(server.get("audit")[0]["action"], "unrank");
  EXPECT_THAT(server.post("unrank", R"({"entry": "rude"})"), HasSubstr("no leaderboard has"));
  play({"rude", "Eve"});  // as when the ended match is recovered
  EXPECT_THAT(board("day"), IsEmpty());
  EXPECT_THAT(board("week"), IsEmpty());
  play({"worse", "Eve", false, 1, 0});
  EXPECT_THAT(matches("day"), ElementsAre("worse"));
}

TEST_P(Boards, ReplaysAreKeptForAWeekAndEntriesForFourMore) {
  const auto kept = board_replays(server.service->database(), [&] { return server.now.load(); });
  play({"first", "Ada"});
  server.now += 6 * kDayS;
  EXPECT_THAT(kept().value(), ElementsAre("first"));
  server.now += kDayS;
  EXPECT_THAT(kept().value(), IsEmpty());

  server.now += 27 * kDayS;
  server.service->prune();
  EXPECT_THAT(matches("week", "day=2026-03-08"), ElementsAre("first"));
  server.now += kDayS;
  server.service->prune();
  server.settle();
  EXPECT_EQ(admin::integer_of(*store, "SELECT count(*) FROM daily_entries"), 0);
  EXPECT_EQ(admin::integer_of(*store, "SELECT count(*) FROM daily_challenges"), 1);
}

TEST_P(Boards, ADayKeepsItsBestEntries) {
  ASSERT_TRUE(store->run({R"(
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 10003)
    INSERT INTO daily_entries SELECT $1, n, n, '[]', 0, n, 0, 0, n, 0, 0 FROM numbers)",
                          {kMonday}}));
  server.service->prune();
  server.settle();
  EXPECT_EQ(admin::integer_of(*store, "SELECT min(score) FROM daily_entries"), 4);
}

TEST_P(Boards, BadRequestsAreRefused) {
  for (const char* query : {"day=2026-03-03", "day=2026-02-30", "day=2026-3-1", "day=+026-03-01",
                            "day=2026-01-25", "day=", "day=%"}) {
    EXPECT_EQ(get("/api/daily/leaderboards", query).status, net::Status::bad_request) << query;
  }
  EXPECT_EQ(get("/api/daily", "", "POST").status, net::Status::method_not_allowed);
}

// Run it with --gtest_also_run_disabled_tests when the schema gets a new version.
TEST_P(Boards, DISABLED_WriteAFixture) {
  if (cluster) GTEST_SKIP();
  play({"k3v9wq2mhx7d", "Ada"});
  ASSERT_TRUE(store->run({"DELETE FROM daily_challenges WHERE day <> $1", {kMonday}}));
  ASSERT_TRUE(store->run({"VACUUM INTO 'tests/admin/fixtures/redoubt_new.db'"}));
}

TEST_P(Boards, Version6OpensAndIsImportedOnce) {
  const ScratchFolder data;
  std::filesystem::copy_file("tests/admin/fixtures/redoubt_v6.db", data.path("redoubt.db"));
  if (cluster) {
    ASSERT_TRUE(store->run({"UPDATE daily_challenges SET seed = '1'"}));
    EXPECT_EQ(admin::copy_records(data.path(), *cluster).value().daily_entries, 0);
    ASSERT_TRUE(store->run({"DELETE FROM daily_challenges"}));
    EXPECT_EQ(admin::copy_records(data.path(), *cluster).value().daily_entries, 1);
    EXPECT_EQ(admin::copy_records(data.path(), *cluster).value().daily_entries, 0);
  }
  const std::unique_ptr<sql::Database> opened =
      cluster ? connect() : admin::open_database(data.path()).value();
  EXPECT_THAT(admin::read_day_board(*opened, kMonday).value().at(0).names, ElementsAre("Ada"));
  const auto stored = admin::read_latest_challenge(*opened, kMonday).value().value();
  const host::Challenge loaded = load_challenge(defense::game_type(), stored).value().playable;
  EXPECT_TRUE(loaded.map.level->create_game({loaded.rules, loaded.seed}));
}

}  // namespace
}  // namespace redoubt::daily
