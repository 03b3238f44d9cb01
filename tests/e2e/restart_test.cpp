// A real server that is stopped, and started again on a data folder that may have been damaged.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "shared/core/text.hpp"
#include "shared/platform/process.hpp"
#include "tests/e2e/restarting_server.hpp"

namespace redoubt::e2e {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

struct Restart : testing::Test, RestartingServer {
  // They take more than a second, so a hash is recorded among them.
  void build_twenty_walls(int row) {
    const Tick began = durably(client::build_message(ada->next(), 0, {2, row})).tick;
    for (int x = 3; x < 21; ++x)
      ada->connection.send(client::build_message(ada->next(), 0, {x, row}));
    ASSERT_TRUE(eventually([&] { return ada->world.status().tick > began + kTicksPerSecond; }));
    durably(client::build_message(ada->next(), 0, {21, row}));
  }

  [[nodiscard]] fs::path newest(const std::string& extension) const {
    fs::path found;
    for (const fs::directory_entry& file : fs::directory_iterator(folder().path())) {
      if (file.path().extension() == extension) found = std::max(found, file.path());
    }
    return found;
  }

  // Whether the server says that it is saved.
  [[nodiscard]] bool administer(const std::string& command, bool names_player = true) const {
    nlohmann::json order{{"match", match_id}};
    if (names_player) order["player"] = "1";
    const std::string secret(trim(data.read("admin.token")));
    const Reply reply = request(server->ops_port, "POST /admin/api/" + command, order.dump(),
                                "Authorization: Bearer " + secret + "\r\n");
    return nlohmann::json::parse(reply.body).at("saved");
  }

  [[nodiscard]] std::optional<wire::Farewell> farewell_after_a_restart() {
    server.emplace(flags());
    for (int tries = 0; tries < 10'000; ++tries) {
      ada.emplace(server->play_port);
      if (ada->join(match_id, "Ada", false, {token})) return std::nullopt;
      if (ada->goodbye != wire::Farewell::Recovering) break;
    }
    return ada->goodbye;
  }
};

TEST_F(Restart, ADamagedCheckpointAndThenAKillLoseNoWall) {
  ASSERT_NO_FATAL_FAILURE(start());
  build_twenty_walls(1);
  stop(Signal::interrupt);
  std::string checkpoint = data.read(newest(".checkpoint").string());
  checkpoint[checkpoint.size() / 2] ^= 1;
  data.write(newest(".checkpoint").string(), checkpoint);
  ASSERT_NO_FATAL_FAILURE(start());
  build_twenty_walls(2);
  stop(Signal::kill);
  ASSERT_NO_FATAL_FAILURE(start());
  EXPECT_EQ(ada->world.structures().size(), 40);
  EXPECT_EQ(recoveries("exact"), 1);
}

TEST_F(Restart, AnUpgradeAfterACrashKeepsEveryWall) {
  ASSERT_NO_FATAL_FAILURE(start());
  build_twenty_walls(1);
  stop(Signal::kill);
  store::JournalFile journal =
      store::read_journal(folder().files().read(newest(".journal")).value(), 0, "").value();
  journal.entries.front().simulation += 1;
  store::Bytes bytes = store::file_header(store::kJournalFormat);
  for (const store::Entry& entry : journal.entries) store::append_entry(bytes, entry);
  ASSERT_TRUE(store::write_synced(folder().files(), newest(".journal"), bytes));

  ASSERT_NO_FATAL_FAILURE(start());
  EXPECT_EQ(ada->world.structures().size(), 20);
  EXPECT_EQ(recoveries("reapplied"), 1);
  EXPECT_THAT(server->log(), HasSubstr("21 were accepted again, and 0 refused"));
}

TEST_F(Restart, AnEmptiedJournalIsReportedAndACutMapIsWrittenAgain) {
  ASSERT_NO_FATAL_FAILURE(start());
  stop(Signal::interrupt);
  fs::resize_file(newest(".journal"), 0);
  const std::uint64_t digest = folder().read_origin().value().map_digest;
  fs::resize_file(data.path(fmt::format("matches/{:016x}.terrain", digest)), 20);
  data.write("matches/abc.part/origin", "x");

  ASSERT_NO_FATAL_FAILURE(start());
  durably(client::chat_message(ada->next(), "hello"));
  EXPECT_EQ(recoveries("checkpoint"), 1);
  EXPECT_THAT(server->log(), HasSubstr("the journal has been emptied"));
  EXPECT_TRUE(folder().read_map(digest));
  EXPECT_FALSE(fs::exists(data.path("matches/abc.part")));
}

TEST_F(Restart, WhatTheHostWasToldIsSavedOutlastsAKillRightAfter) {
  ASSERT_NO_FATAL_FAILURE(start());
  durably(client::build_message(ada->next(), 0, {2, 2}));
  ASSERT_TRUE(administer("undo"));
  stop(Signal::kill);
  ASSERT_NO_FATAL_FAILURE(start());
  EXPECT_TRUE(ada->world.structures().empty());

  ASSERT_TRUE(administer("kick"));
  stop(Signal::kill);
  EXPECT_EQ(farewell_after_a_restart(), wire::Farewell::Kicked);

  ASSERT_TRUE(administer("end", /*names_player=*/false));
  stop(Signal::kill);
  EXPECT_EQ(farewell_after_a_restart(), wire::Farewell::NoSuchMatch);
}

#ifdef REDOUBT_STALLED_SYNC
TEST_F(Restart, WhileASyncStallsNothingIsCalledDurableOrSaved) {
  platform::set_variable("LD_PRELOAD", REDOUBT_STALLED_SYNC);
  platform::set_variable("STALL_SYNCS_WHILE", data.path("stall"));
  start();
  platform::set_variable("LD_PRELOAD", "");
  ASSERT_FALSE(HasFatalFailure());

  data.write("stall", "");
  const client::Bytes build = client::build_message(ada->next(), 0, {2, 2});
  EXPECT_FALSE(ada->command(build).durable);
  EXPECT_FALSE(administer("undo"));
  EXPECT_GT(server->metric("redoubt_journal_lag_seconds"), 0);
  fs::remove(data.path("stall"));
  EXPECT_NE(durably(build).structure, kNoEntity);
}
#endif

TEST_F(Restart, AStrangerDoesNotSetARecoveredMatchGoingAndItStillCountsAgainstItsOpener) {
  ASSERT_NO_FATAL_FAILURE(start());
  stop(Signal::interrupt);
  Words words = flags();
  words.insert(words.end(), {"--max-matches-per-address", "1"});
  server.emplace(words);
  ASSERT_TRUE(eventually(
      [&] { return contains(request(server->play_port, "GET /api/matches").body, match_id); }));

  TestClient stranger(server->play_port);
  stranger.connection.send(client::hello_message(match_id, "Eve"));
  ASSERT_TRUE(eventually([&] { return !stranger.roster.empty(); }));
  EXPECT_TRUE(stranger.paused);
  EXPECT_EQ(request(server->play_port, "POST /api/matches").status, 429);
}

TEST_F(Restart, ADrainFailsReadinessWarnsThePlayersAndKeepsTheirMatch) {
  drain_seconds = "600";
  ASSERT_NO_FATAL_FAILURE(start());
  const EntityId wall = ada->command(client::build_message(2, 0, {4, 12})).structure;
  server->process().signal(Signal::terminate);
  ASSERT_TRUE(eventually([&] { return !ada->notices.empty(); }));
  EXPECT_PRED2(contains, ada->notices.front(), "goes on when it is back");
  EXPECT_EQ(request(server->ops_port, "GET /readyz").status, 503);
  EXPECT_EQ(request(server->ops_port, "GET /healthz").status, 200);
  EXPECT_PRED2(contains, request(server->play_port, "POST /api/matches").body, "draining");
  EXPECT_TRUE(ada->plays_on());

  server->process().signal(Signal::terminate);
  EXPECT_EQ(ada->farewell(), wire::Farewell::ShuttingDown);
  EXPECT_EQ(server->status(), 0);
  const Tick tick = ada->world.status().tick;
  drain_seconds = "0";
  ASSERT_NO_FATAL_FAILURE(start());
  EXPECT_GE(ada->world.status().tick, tick);
  EXPECT_TRUE(ada->world.structures().contains(wall));
}

TEST_F(Restart, ASecondServerIsRefusedTheSameFolder) {
  ASSERT_NO_FATAL_FAILURE(start());
  const Program second("redoubt", serve_with({"--data-dir", data.path()}));
  EXPECT_EQ(second.status(), 1);
  EXPECT_PRED2(contains, second.log(), "another server is using this data folder");
}

}  // namespace
}  // namespace redoubt::e2e
