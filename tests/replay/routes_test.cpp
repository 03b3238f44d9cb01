// /api/replays, with no socket.
#include <future>
#include <nlohmann/json.hpp>

#include "server/replay/postgres_store.hpp"
#include "server/replay/routes.hpp"
#include "tests/replay/store_fixture.hpp"

namespace redoubt::replay {
namespace {

using Json = nlohmann::json;
using net::Status;

net::Response ask(ReplayRoutes& routes, const std::string& path, const char* method = "GET") {
  const auto answer = std::make_shared<std::promise<net::Response>>();
  const bool taken =
      routes({method, "/api/replays" + path},
             [answer](const net::Response& response) { answer->set_value(response); });
  return taken ? answer->get_future().get() : net::Response{.body = "not ours"};
}

struct Routes : StoreFixture {
  Json json(const std::string& path) { return Json::parse(ask(routes, path).body); }

  Archive archive{*replays, kRoomyArchive};
  // In a cluster, another server is asked.
  std::unique_ptr<sql::Postgres> other_pool = postgres ? postgres->open() : nullptr;
  std::unique_ptr<ReplayStore> other =
      postgres ? std::make_unique<PostgresStore>(*other_pool) : nullptr;
  ReplayRoutes routes{other ? other.get() : replays.get(), std::chrono::seconds(0)};
};
REDOUBT_TEST_EACH_STORE(Routes);

TEST_P(Routes, AReplayCanBeFollowedWhileItIsRecorded) {
  RecordedMatch recorded(archive, skirmish());
  recorded.open();
  recorded.run_to(5 * kSecond);
  EXPECT_EQ(json(""),
            Json::parse(
                R"({"replays": [{"id": "abc", "game": "defense", "map": "yard", "rules": "skirmish",
      "difficulty": "normal", "started": 1700000000, "seconds": 4, "result": "playing",
      "players": ["Ada"]}]})"));
  EXPECT_EQ(json("/abc")["reels"], Json::array({2}));

  recorded.run_to(30 * kSecond);
  EXPECT_EQ(json("")["replays"][0]["result"], "won");
  const Json replay = json("/ABC");
  EXPECT_EQ(replay["first_tick"], 2);
  EXPECT_EQ(replay["start_tick"], 4);
  ASSERT_EQ(replay["reels"].size(), 3);

  client::World world;
  const std::string welcome(ask(routes, "/abc/welcome").content());
  ASSERT_TRUE(world.apply(store::Bytes(welcome.begin(), welcome.end())));
  const net::Response reel = ask(routes, "/abc/reels/2");
  EXPECT_EQ(reel.content_type, "application/octet-stream");
  const store::Bytes framed(reel.content().begin(), reel.content().end());
  for (const auto message : split_messages(framed).value_or(std::vector<store::ByteView>{})) {
    ASSERT_TRUE(world.apply(message));
  }
  EXPECT_EQ(world.status().tick, replay["last_tick"]);
  EXPECT_EQ(world.status().phase, wire::Phase::Won);
}

TEST_P(Routes, ARewindIsNoticedByWhoeverHasReadTheReplay) {
  const SavedState checkpoint = play_and_crash(100, 700);
  EXPECT_EQ(json("/abc")["reels"], Json::array({2, 306, 606}));
  RecordedMatch recovered(archive, skirmish(), checkpoint, 1);
  recovered.flush();
  EXPECT_EQ(json("/abc")["reels"], Json::array({2}));
  EXPECT_EQ(json("")["replays"][0]["seconds"], 3);

  recovered.run_to(720);
  recovered.part(true);
  ReplayBytes print(file());
  const Json reels = json("/abc")["reels"];
  ASSERT_EQ(reels.size(), 4);
  for (std::size_t i = 0; i < reels.size(); ++i) {
    EXPECT_EQ(reels[i], print.index().reels.at(i).tick);
    const net::Response reel = ask(routes, "/abc/reels/" + std::to_string(i));
    EXPECT_TRUE(store::Bytes(reel.content().begin(), reel.content().end()) ==
                print.reader->reel(print.index(), i).value());
  }
}

TEST_P(Routes, ADatabaseThatFailsIsBusyAndIsNotNamed) {
  if (!database) GTEST_SKIP() << "a folder is never away";
  record(archive, skirmish(), 4);
  ASSERT_TRUE(database->run({"ALTER TABLE replay_pieces RENAME TO away"}));
  for (const char* path : {"/abc", "/abc/welcome", "/abc/reels/0"}) {
    const net::Response response = ask(routes, path);
    EXPECT_EQ(response.status, Status::unavailable) << path;
    EXPECT_EQ(response.body.find("PostgreSQL"), std::string::npos);
  }
  EXPECT_EQ(json("")["replays"].size(), 1);  // the list reads no replay
  ASSERT_TRUE(database->run({"ALTER TABLE away RENAME TO replay_pieces"}));
  EXPECT_EQ(ask(routes, "/abc/reels/0").status, Status::ok);
}

TEST_P(Routes, TheNewestHundredAreListedAndAPrivateOneOnlyAnswersToItsId) {
  for (int i = 0; i <= 102; ++i) {
    store::Origin origin = skirmish("m" + std::to_string(i));
    origin.opened_unix_s = 1000 - i;
    origin.is_private = i == 0;
    record(archive, origin, 4);
  }
  const Json listed = json("")["replays"];
  ASSERT_EQ(listed.size(), 100);
  EXPECT_EQ(listed.front()["id"], "m1");
  EXPECT_EQ(listed.back()["id"], "m100");
  EXPECT_EQ(json("/m0")["result"], "unfinished");
  EXPECT_EQ(ask(routes, "/m0/reels/0").status, Status::ok);
}

TEST_P(Routes, AMatchIsListedOnlyOnceItHasStarted) {
  RecordedMatch abandoned(archive, skirmish("abandoned"));
  RecordedMatch late(archive, skirmish("late"));
  for (RecordedMatch* recorded : {&abandoned, &late}) {
    recorded->tick({{0, 0, game::Join{}}});
    recorded->run_to(2 * kSecond);
  }
  abandoned.part(/*for_good=*/true);
  EXPECT_EQ(json("")["replays"], Json::array());
  const Json unlisted = json("/abandoned");
  EXPECT_EQ(unlisted["result"], "unstarted");
  EXPECT_EQ(unlisted["seconds"], 0);

  late.tick({{0, 1, game::Start{}}});
  late.run_to(3 * kSecond);
  const Json listed = json("")["replays"];
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0]["id"], "late");
}

TEST_P(Routes, OneListServesAllWhoAskWithinItsLifetime) {
  ReplayRoutes patient(replays.get(), std::chrono::hours(1));
  const std::string before = ask(patient, "").body;
  record(archive, skirmish(), 4);
  EXPECT_EQ(ask(patient, "").body, before);
  EXPECT_NE(ask(routes, "").body, before);
}

TEST_P(Routes, WrongRequestsAndBadFilesGetAnErrorThatShowsNoPath) {
  record(archive, skirmish(), 4);
  std::ignore = folder.write("sub/abc.rdr", file());
  for (const char* path : {"/", "/abd", "/sub/abc", "/../abc", "/abc.rdr", "/abc/", "/abc/reels",
                           "/abc/reels/1", "/abc/reels/-1", "/abc/reels/99999999999999999999"}) {
    EXPECT_EQ(ask(routes, path).status, Status::not_found) << path;
  }
  EXPECT_EQ(ask(routes, "/abc", "DELETE").allow, "GET, HEAD");
  EXPECT_EQ(ask(routes, "x").body, "not ours");

  add("bad", "a shopping list");
  EXPECT_EQ(json("/bad")["error"]["message"], "replay bad: this is not a Redoubt replay");
  EXPECT_EQ(json("")["replays"].size(), 1);
}

TEST_P(Routes, RequestsPastTheQueuesLimitAreRefusedAtOnce) {
  std::promise<void> entered;
  std::promise<void> release;
  routes({"GET", "/api/replays"}, [&entered, go = release.get_future().share()](const auto&) {
    entered.set_value();
    go.wait();
  });
  entered.get_future().wait();
  for (std::size_t i = 0; i < ReplayRoutes::kMaxWaiting; ++i) {
    routes({"GET", "/api/replays"}, [](const auto&) {});
  }
  EXPECT_EQ(ask(routes, "").status, Status::unavailable);
  release.set_value();
}

TEST_P(Routes, ThoseWhoAskForTheSameBytesShareThem) {
  record(archive, skirmish(), 4);
  for (const char* path : {"/abc/welcome", "/abc/reels/0"}) {
    const net::Response unread = ask(routes, path);
    EXPECT_TRUE(ask(routes, path).content().data() == unread.content().data()) << path;
  }
}

TEST(UnreadBodies, AreLimitedForEachNetworkAndInAllUntilTheyAreRead) {
  net::UnreadBodies unread(10, 20);
  auto first = unread.hold("a", store::Bytes(10, 1));
  EXPECT_FALSE(unread.hold("a", store::Bytes(10, 2)));
  EXPECT_TRUE(unread.hold("a", store::Bytes(10, 1)));
  const auto second = unread.hold("b", store::Bytes(10, 2));
  EXPECT_TRUE(first && second);
  EXPECT_FALSE(unread.hold("c", store::Bytes(10, 3)));
  first.reset();
  EXPECT_TRUE(unread.hold("a", store::Bytes(10, 3)));
}

TEST(RoutesWithNoStore, ListNothing) {
  ReplayRoutes routes(nullptr);
  EXPECT_EQ(ask(routes, "").body, "{\"replays\":[]}\n");
  EXPECT_EQ(ask(routes, "/abc").status, Status::not_found);
}

}  // namespace
}  // namespace redoubt::replay
