// How a day's challenge is found, stored and opened.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/daily/candidate.hpp"
#include "shared/core/secret.hpp"
#include "tests/daily/daily_fixture.hpp"

namespace redoubt::daily {
namespace {

TEST(Candidates, AreTheSameOnEveryPlatform) {
  const Candidate candidate = candidate_for(kMonday, 0);
  EXPECT_EQ(candidate.seed, 14193796494694965358U);
  EXPECT_EQ(digest_of(candidate.map_toml).substr(0, 16), "c82ff86cb6849655");
}

TEST(Candidates, DifferAndBake) {
  std::set<std::string> maps;
  std::set<std::size_t> spawn_counts;
  for (int i = 0; i < 12; ++i) {
    const Candidate candidate = candidate_for(kMonday + (i / 2), i % 2 * 99);
    EXPECT_TRUE(maps.insert(candidate.map_toml).second);
    const auto loaded = load_challenge(defense::game_type(), {kMonday, 1, candidate.map_toml});
    ASSERT_TRUE(loaded) << loaded.error().message() << '\n' << candidate.map_toml;
    spawn_counts.insert(loaded->playable.map.level->map().spawns.size());
  }
  EXPECT_THAT(spawn_counts, testing::ElementsAre(2, 3));
}

TEST(Search, FindsADraftThatIsWonAgainFromItsStoredTexts) {
  const auto found =
      find_challenge(defense::game_type(), defense::texts_of("draft"), kMonday, 16, {}).value();
  const host::Challenge loaded =
      load_challenge(defense::game_type(), found.value()).value().playable;
  EXPECT_EQ(loaded.map.level->play_with_bots({loaded.rules, loaded.seed}, 1, {}).value().phase,
            wire::Phase::Won);
}

TEST(Search, EndsWhenItIsStopped) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(find_challenge(defense::game_type(), defense::texts_of("draft"), kMonday, 100,
                              stop.get_token()));
}

// For the figures in docs/daily.md. The log has the attempts.
TEST(Search, DISABLED_FindsAFortnightOfChallenges) {
  for (Day day = kMonday; day < kMonday + 14; ++day) {
    const Clock::time_point start = Clock::now();
    EXPECT_TRUE(
        find_challenge(defense::game_type(), defense::texts_of("draft"), day, 16, {}).value());
    fmt::print("{:.1f} s\n", std::chrono::duration<double>(Clock::now() - start).count());
  }
}

struct Service : DailyFixture {
  // Asks until the answer is no longer `preparing`.
  SortedJson today() {
    network.run_until([&] {
      challenges->poll();
      return challenges->ask().state != State::preparing;
    });
    return SortedJson::parse(get("/api/daily").body);
  }

  std::shared_ptr<match::Room> open(const host::MatchRequest& request) {
    return lobby.open(request, [this](const auto& match) { denial = match.error().reason; });
  }

  host::Lobby lobby{server.catalog, {"meadow", "classic"}, [](const auto&, const auto&) {}};
  std::optional<host::Denial::Reason> denial;
};

INSTANTIATE_TEST_SUITE_P(Sqlite, Service, testing::Values(StoreKind::file));
#ifdef REDOUBT_POSTGRES
INSTANTIATE_TEST_SUITE_P(Postgres, Service, testing::Values(StoreKind::cluster));
#endif

TEST_P(Service, ItSearchesOnceAskedAndTheStoredChoiceOutlastsOtherRules) {
  start();
  std::optional<bool> is_ready;
  challenges->when_ready([&](const auto& ready) { is_ready = ready.has_value(); });
  const SortedJson found = today();
  challenges->poll();
  EXPECT_EQ(is_ready, true);
  EXPECT_EQ(found["map"], "daily/2026-03-02");
  EXPECT_EQ(found["next"], "2026-03-03T00:00:00Z");
  EXPECT_TRUE(get("/" + found["preview"].get<std::string>()).content().starts_with("\x89PNG"));
  EXPECT_EQ(get("/api/maps/daily/2026-03-03.png").status, net::Status::not_found);

  const admin::StoredChallenge stored = admin::read_latest_challenge(*store, kMonday)->value();
  EXPECT_EQ((Candidate{stored.map_toml, stored.seed}), candidate_for(kMonday, 0));
  EXPECT_EQ(stored.rules, defense::texts_of(kAlwaysWon));
  store_challenge(yard_challenge(kMonday));  // as a slower server would
  start(3, "classic");
  EXPECT_EQ(today()["rules"], "skirmish");
  EXPECT_EQ(server.catalog.challenges().newest()->seed, stored.seed);
}

TEST_P(Service, ADayWhoseCandidatesAreAllLostHasNoChallenge) {
  std::string rules = defense::texts_of(kAlwaysWon).front().text;
  rules = "version = 1\nduration_s = 300\nbase_health = 1\nstarting_credits = 0\n" +
          rules.substr(rules.find("[[enemy]]"));
  start(2, server.folder.write("hopeless.toml", rules));
  EXPECT_EQ(today()["state"], "unavailable");
  EXPECT_EQ(admin::integer_of(*store, "SELECT count(*) FROM daily_challenges"), 0);
  std::string code;
  challenges->when_ready([&](const auto& ready) { code = ready.error().code; });
  EXPECT_EQ(code, "daily_not_ready");
  store_challenge(yard_challenge(kMonday));
  server.now += 60;
  network.run_until([&] { return challenges->ask().state == State::ready; });
}

TEST_P(Service, ALaterVersionOfAChallengeIsRefusedAndKept) {
  ASSERT_TRUE(store->run(
      {R"(INSERT INTO daily_challenges VALUES ($1, '1', '{"version": 2}'))", {kMonday}}));
  EXPECT_THAT(admin::read_latest_challenge(*store, kMonday).error().message(),
              testing::HasSubstr("run the newer Redoubt"));
  start();
  EXPECT_EQ(today()["state"], "unavailable");
  server.now += kDayS;
  EXPECT_EQ(today()["state"], "ready");
}

TEST_P(Service, AClientChoosesNothingAndARematchIsTheNewestChallenge) {
  start(0);
  EXPECT_EQ(today()["state"], "off");
  EXPECT_FALSE(open({.map = "daily/today"}));
  store_challenge(yard_challenge(kMonday, 7));
  store_challenge(yard_challenge(kMonday + 1, 8));
  start();
  std::ignore = today();
  const std::string map = "daily/2026-03-02";
  for (const host::MatchRequest& request : {host::MatchRequest{.map = map, .rules = "skirmish"},
                                            {.map = map, .seed = 7},
                                            {.map = map, .enemies = 5},
                                            {.map = map, .difficulty = game::Difficulty::easy}}) {
    EXPECT_FALSE(open(request));
    EXPECT_EQ(denial, host::Denial::Reason::unplayable);
  }
  EXPECT_FALSE(open({.map = "daily/2026-03-03"}));
  EXPECT_EQ(denial, host::Denial::Reason::unknown_map);

  const std::shared_ptr<match::Room> room = open({.map = "daily/today"});
  EXPECT_EQ(room->config().map, map);
  EXPECT_EQ(room->config().seed, 7);
  EXPECT_EQ(lobby.best_match({}, "defense"), nullptr);

  server.now += kDayS;
  EXPECT_EQ(today()["day"], "2026-03-03");
  EXPECT_FALSE(open({.map = map}));
  room->report({match::MatchState::ended});
  EXPECT_EQ(lobby.rematch(*room, ""), std::nullopt);
  EXPECT_EQ(lobby.find(room->rematch_id())->config().seed, 8);
}

}  // namespace
}  // namespace redoubt::daily
