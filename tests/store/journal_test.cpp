// When an answer goes out, and what its `durable` then means.
#include <gtest/gtest.h>

#include "tests/host/stored_match.hpp"
#include "tests/support/simulated_disk.hpp"

namespace redoubt::store {
namespace {

using How = host::Recovered::How;
using std::chrono::milliseconds;

struct JournalTest : testing::Test {
  JournalTest() {
    run->open(host::small_ground(), host::tank_rules());
    ada.emplace(*run->room, "Ada");
    run->update();
  }

  void post_a_build() {
    ++sequence;
    EXPECT_TRUE(
        run->room->post(ada->id, sequence, match::build_at({2 + static_cast<int>(sequence), 2})));
  }

  How cut_the_power() {
    run.reset();
    disk.cut_power();
    return run.emplace("data", catalog, disk).recover();
  }

  // What the host is told, once that is known.
  std::shared_ptr<std::optional<bool>> ask_if_saved() {
    auto told = std::make_shared<std::optional<bool>>();
    run->room->when_saved([told](bool saved) { *told = saved; });
    return told;
  }

  [[nodiscard]] auto answers() const { return ada->link->all<wire::Answer>(); }
  [[nodiscard]] JournalHealth health() const { return run->workers.health(run->now); }

  match::SimulatedDisk disk{1};
  host::Catalog catalog{defense::only_defense()};
  std::optional<host::StoredMatch> run{std::in_place, "data", catalog, disk};
  std::optional<match::JoinedClient> ada;
  std::uint32_t sequence = 0;
};

TEST_F(JournalTest, AnswersWaitForOneSyncThatTheyShare) {
  for (int i = 0; i < 3; ++i) {
    post_a_build();
    run->update_alone();
  }
  EXPECT_TRUE(answers().empty());
  host::ManualWorkers::run_one(run->workers.writes);
  ASSERT_EQ(answers().size(), 3);
  EXPECT_TRUE(std::ranges::all_of(answers(), &wire::Answer::durable));
  EXPECT_EQ(cut_the_power(), How::exactly);
  EXPECT_EQ(run->state().structures.list.size(), 3);
}

TEST_F(JournalTest, AStalledDiskDelaysAnAnswerUnder250MsAndShowsAsLag) {
  const Clock::time_point sent = run->now;
  post_a_build();
  for (int i = 0; i < 100 && answers().empty(); ++i) run->update_alone();
  EXPECT_LE(run->now - sent, milliseconds(250) - host::kTickPeriod);
  EXPECT_FALSE(answers().at(0)->durable());

  for (int i = 0; i < 60; ++i) run->update_alone();
  EXPECT_EQ(health().lag, run->now - sent - host::kTickPeriod);
  run->update();
  EXPECT_EQ(health().lag, Clock::duration{});
  EXPECT_TRUE(run->ask(*ada, sequence, match::build_at({})).durable());
}

TEST_F(JournalTest, WhatAFullDiskRefusedIsWrittenWhenThereIsRoom) {
  disk.set_full(true);
  post_a_build();
  run->update();
  EXPECT_FALSE(answers().at(0)->durable());
  EXPECT_EQ(health().failing_matches, 1);
  EXPECT_GT(health().write_errors, 0);

  disk.set_full(false);
  run->update(kTicksPerSecond + 1);
  EXPECT_EQ(health().failing_matches, 0);
  EXPECT_EQ(cut_the_power(), How::exactly);
  EXPECT_EQ(run->state().structures.list.size(), 1);
}

TEST_F(JournalTest, PastItsBacklogAMatchIsDurableAgainFromItsNextCheckpoint) {
  disk.set_full(true);
  const game::Action refused = defense::to_action(defense::Give{9, 1});
  while (health().lag < std::chrono::seconds(12)) {
    for (int i = 0; i < 400; ++i)
      ASSERT_TRUE(run->room->post(ada->id, ++sequence, match::Move(refused)));
    run->update();
    ada->link->messages.clear();
  }
  disk.set_full(false);
  run->update(2 * kTicksPerSecond);
  EXPECT_FALSE(run->ask(*ada, ++sequence, match::build_at({2, 2})).durable());
  EXPECT_EQ(health().failing_matches, 1);

  run->update(game::kCheckpointTicks - run->tick());
  EXPECT_TRUE(run->ask(*ada, ++sequence, match::build_at({3, 2})).durable());
  EXPECT_EQ(cut_the_power(), How::exactly);
  EXPECT_EQ(run->state().structures.list.size(), 2);
}

TEST_F(JournalTest, AKickAndAnUndoAreSavedOnlyOnceAPowerCutKeepsThem) {
  post_a_build();
  run->update();
  run->room->kick_client(ada->id, {});
  run->room->retract(1);
  const auto saved = ask_if_saved();
  for (int i = 0; i < 30; ++i) run->update_alone();
  EXPECT_EQ(*saved, std::nullopt);
  run->workers.run_all();
  EXPECT_EQ(*saved, true);

  EXPECT_EQ(cut_the_power(), How::exactly);
  EXPECT_TRUE(run->state().structures.list.empty());
  EXPECT_EQ(match::JoinedClient(*run->room, "Ada").link->farewell, wire::Farewell::Kicked);
}

TEST_F(JournalTest, OnAFullDiskTheHostIsToldThatAKickIsNotSaved) {
  disk.set_full(true);
  run->room->kick_client(ada->id, {});
  const auto saved = ask_if_saved();
  run->update();
  EXPECT_EQ(*saved, false);
}

TEST_F(JournalTest, AnEndedMatchIsSavedOnlyOnceItHasGoneForGood) {
  run->room->close("");
  const auto saved = ask_if_saved();
  EXPECT_EQ(run->update_alone(), match::NextAction::remove);
  EXPECT_EQ(*saved, std::nullopt);
  run->workers.run_all();
  EXPECT_EQ(*saved, true);
  EXPECT_EQ(*ask_if_saved(), true);

  disk.cut_power();
  EXPECT_TRUE(store::find_stored_matches("data", disk).value().empty());
  EXPECT_TRUE(disk.files_under("data").empty()) << "its map stays, or a draft";
}

}  // namespace
}  // namespace redoubt::store
