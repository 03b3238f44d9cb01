#include <deque>

#include "tests/reload/watched_server.hpp"
#include "tests/support/full_disk.hpp"
#include "tests/support/postgres.hpp"

namespace redoubt::reload {
namespace {

struct SharedPack : testing::Test {
  SharedPack() {
    join();
    join();
  }

  WatchedServer& join() {
    WatchedServer& server = servers.emplace_back();
    EXPECT_TRUE(server.start("", "classic", database.get()));
    return server;
  }

  // What each server offers as "siege", once they have all caught up.
  std::string offered() {
    for (int round = 0; round < 5; ++round) {
      for (WatchedServer& server : servers) server.poll(1);
    }
    std::string all;
    for (const WatchedServer& server : servers) all += server.rules("siege") + ' ';
    return all;
  }

  const TestPostgres postgres;
  const std::unique_ptr<sql::Postgres> database = postgres.open();
  std::deque<WatchedServer> servers;
};

TEST_F(SharedPack, EveryServerFollowsTheFileAsItComesChangesAndGoes) {
  const std::string path = save(servers[0].data, "modes/siege.rdm", siege_pack("a"));
  EXPECT_EQ(offered(), "a a ");
  EXPECT_EQ(servers[1].length_m("ford"), 32);
  EXPECT_EQ(join().rules("siege"), "a");

  const auto earlier = std::filesystem::last_write_time(path) - std::chrono::hours(1);
  save(servers[0].data, "modes/siege.rdm", siege_pack("b"));
  std::filesystem::last_write_time(path, earlier);
  EXPECT_EQ(offered(), "b b b ");
  EXPECT_EQ(servers[0].notes() + servers[1].notes(), "");

  save(servers[0].data, "modes/siege.rdm", "cut off");
  EXPECT_EQ(offered(), "b b b ");
  EXPECT_THAT(servers[0].notes(), testing::HasSubstr("not a Redoubt mode pack"));
  servers[0].remove("modes/siege.rdm");
  EXPECT_EQ(offered(), "none none none ");
  EXPECT_EQ(database->run({"SELECT FROM mode_packs"}).value().size(), 0);
}

TEST_F(SharedPack, ItOutlastsTheServerThatBroughtIt) {
  save(servers[0].data, "modes/siege.rdm", siege_pack("a"));
  EXPECT_EQ(offered(), "a a ");
  servers.pop_front();
  join();
  EXPECT_EQ(offered(), "a a ");

  save(servers[0].data, "modes/siege.rdm", siege_pack("a"));
  EXPECT_EQ(offered(), "a a ");
  servers[0].remove("modes/siege.rdm");
  EXPECT_EQ(offered(), "none none ");
}

TEST_F(SharedPack, OfTwoWithOneNameTheNewerFileWinsUntilItIsRemoved) {
  save(servers[1].data, "modes/Siege.rdm", siege_pack("old"));
  save(servers[0].data, "modes/siege.rdm", siege_pack("new"));
  EXPECT_EQ(offered(), "new new ");
  EXPECT_EQ(servers[0].notes(), "");
  EXPECT_THAT(servers[1].notes(), testing::HasSubstr("another pack of this name"));
  servers[0].remove("modes/siege.rdm");
  EXPECT_EQ(offered(), "old old ");
  EXPECT_EQ(servers[0].notes() + servers[1].notes(), "");
}

TEST_F(SharedPack, ItStaysOnOfferWhileAnotherServerHoldsTheSameFile) {
  join();
  for (const int holder : {0, 1}) save(servers[holder].data, "modes/siege.rdm", siege_pack("a"));
  EXPECT_EQ(offered(), "a a a ");
  servers[1].remove("modes/siege.rdm");
  for (int turn = 0; turn < 15; ++turn) {
    servers[turn % 3].poll(1);
    EXPECT_EQ(servers[turn % 3].rules("siege"), "a") << turn;
  }
}

TEST_F(SharedPack, WhatHappensWhileTheTableIsAwayIsMadeUpFor) {
  save(servers[0].data, "modes/siege.rdm", siege_pack("a"));
  EXPECT_EQ(offered(), "a a ");
  ASSERT_TRUE(database->run({"ALTER TABLE mode_packs RENAME TO away"}));
  servers[0].remove("modes/siege.rdm");
  EXPECT_EQ(offered(), "a a ");
  EXPECT_THAT(servers[1].notes(), testing::HasSubstr("cannot share mode packs"));
  ASSERT_TRUE(database->run({"ALTER TABLE away RENAME TO mode_packs"}));
  EXPECT_EQ(offered(), "none none ");
  EXPECT_EQ(servers[1].notes(), "");
}

TEST_F(SharedPack, AServerWhoseUploadFailsStillFollowsAndTriesAgainLater) {
  ASSERT_TRUE(database->run({"ALTER TABLE mode_packs ADD CONSTRAINT no_a CHECK (name <> 'a')"}));
  save(servers[0].data, "modes/a.rdm",
       pack::encode({"defense", "rules/a.toml", {}, {{"rules/a.toml", test::small_rules("own")}}}));
  servers[0].poll();
  save(servers[1].data, "modes/siege.rdm", siege_pack("a"));
  EXPECT_EQ(offered(), "a a ");
  EXPECT_THAT(servers[0].notes(), testing::HasSubstr("cannot share it yet"));

  ASSERT_TRUE(database->run({"ALTER TABLE mode_packs DROP CONSTRAINT no_a"}));
  offered();
  EXPECT_EQ(servers[1].rules("a"), "none");
  servers[0].now += kFirstRetry;
  offered();
  EXPECT_EQ(servers[1].rules("a") + servers[0].notes(), "own");
}

TEST_F(SharedPack, AServerThatCouldNotUnpackItTriesAgain) {
  if (!FullDisk::kCanBeMade) GTEST_SKIP();
  save(servers[0].data, "modes/siege.rdm", siege_pack("a"));
  servers[0].poll();
  {
    const FullDisk full(10);
    servers[1].poll();
  }
  EXPECT_EQ(offered(), "a none ");
  servers[1].now += kFirstRetry;
  EXPECT_EQ(offered(), "a a ");
}

}  // namespace
}  // namespace redoubt::reload
