// A data folder of each stored version is resumed.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "server/games/defense/simulation_version.hpp"
#include "tests/host/recovery_fixture.hpp"

namespace redoubt::host {
namespace {

// Run it with --gtest_also_run_disabled_tests when a format gets a new version, and keep the old.
TEST_F(RecoveryTest, DISABLED_WriteAFixture) {
  play_past_a_checkpoint();
  run.reset();
  EXPECT_NO_THROW(
      fs::copy(data.path(), "tests/host/fixtures/data_new", fs::copy_options::recursive));
}

struct StoredVersion : testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Each, StoredVersion, testing::Values(1, 2, 3, 4));

TEST_P(StoredVersion, Resumes) {
  const ScratchFolder data;
  data.copy_in(fmt::format("tests/host/fixtures/data_v{}", GetParam()));
  Catalog catalog{defense::only_defense()};
  StoredMatch run(data.path(), catalog);
  const store::JournalFile journal =
      journal_at(run.folder.journal_path(game::kCheckpointTicks), game::kCheckpointTicks);
  EXPECT_EQ(journal.damaged_at, std::nullopt);
  EXPECT_EQ(journal.entries.back().receipts.at(0).sequence, 3);

  const bool same = journal.entries.front().simulation == defense::simulation_version();
  ASSERT_EQ(run.recover(), same ? How::exactly : How::reapplied);
  EXPECT_EQ(run.match->game().status().gauges.structures, 3);
  EXPECT_NEAR(run.match->game().status().gauges.enemies, 150, 10);
  EXPECT_EQ(match::in_seat(*run.room, 0).name, "Ada");

  // The seat's credits and structures are its participant's, and stay so when the seat changes
  // hands.
  ASSERT_TRUE(run.room->kick(1, {}));
  const match::JoinedClient newcomer(*run.room, "Bob");
  run.now += match::kNewcomerWait;
  run.update();
  run.now += match::kNewcomerWait;
  run.update(2);
  const defense::Players& players = run.state().players;
  ASSERT_EQ(players.former.list.size(), 1);
  EXPECT_EQ(players.former.list[0].holder.id, 1);
  EXPECT_EQ(players.former.list[0].built, 3);
  EXPECT_EQ(players.seats.at(0).built, 0);
}

}  // namespace
}  // namespace redoubt::host
